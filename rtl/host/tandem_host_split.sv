// Cuts AXI bursts into segments: runs of beats at rising addresses within one media line. An INCR
// burst is cut at media lines, a WRAP burst also where it wraps, and a FIXED burst at every beat.
//
// Latency: one cycle. Throughput: one segment a cycle.
//
// Bursts that AXI forbids still get all their beats: one that crosses 4 KiB carries on, and a
// reserved type or a WRAP of an illegal length is taken as INCR.
module tandem_host_split
  import tandem_pkg::*;
  import tandem_host_pkg::*;
#(
  parameter  cfg_t Cfg       = DefaultCfg,
  localparam int   AddrWidth = Cfg.AddrWidth,
  localparam int   IdWidth   = Cfg.IdWidth
) (
  input  logic                 clk_i,
  input  logic                 rst_i,

  // AR or AW
  input  logic                 valid_i,
  output logic                 ready_o,
  input  logic [IdWidth-1:0]   id_i,
  input  logic [AddrWidth-1:0] addr_i,
  input  logic [7:0]           len_i,
  input  logic [2:0]           size_i,
  input  logic [1:0]           burst_i,

  // The segments
  output logic                 valid_o,
  input  logic                 ready_i,
  output logic [IdWidth-1:0]   id_o,
  output logic [AddrWidth-1:0] addr_o,     // of the segment's first beat, aligned to the beat size
  output segment_t             segment_o,
  output logic                 first_o,    // of its burst
  output logic                 last_o,
  output logic                 recount_o   // it ends in the line where the burst began
);

  localparam int WordBits = $clog2(Cfg.DataWidth / 8);
  localparam int LowBits  = $bits(line_offset_t);  // also covers the largest WRAP window
  localparam int SpanBits = 8 + LineBits + 1;

  localparam line_offset_t MediaLineMask = line_offset_t'(Cfg.MediaLineBytes - 1);

  // The incoming burst. `moving` marks the low address bits that change from beat to beat.
  logic                fixed, wrap;
  logic [2:0]          size;
  logic [SpanBits-1:0] span, reach;
  line_offset_t        size_mask, start, moving;

  always_comb begin
    fixed     = burst_i == BurstFixed;
    wrap      = burst_i == BurstWrap && len_i inside {8'd1, 8'd3, 8'd7, 8'd15};
    size      = size_i > 3'(WordBits) ? 3'(WordBits) : size_i;
    size_mask = ~({LowBits{1'b1}} << size);
    span      = SpanBits'(len_i) << size;
    start     = addr_i[LowBits-1:0] & ~size_mask;
    reach     = SpanBits'(line_offset_t'(start & MediaLineMask)) + span;
    moving    = fixed ? size_mask : wrap ? span[LowBits-1:0] | size_mask : '1;
  end

  logic                 incr_q, recount_q;
  logic [7:0]           left_q, left;  // segments after this one
  logic [LineBits-1:0]  size_mask_q;
  line_offset_t         moving_q, stop_q, run_mask;
  logic [AddrWidth-1:0] next_addr;

  always_comb begin
    if (fixed) left = len_i;
    else if ((moving & MediaLineMask) != MediaLineMask) left = 8'(|(start & moving));
    else left = 8'(reach >> $clog2(Cfg.MediaLineBytes));
  end

  assign run_mask  = moving_q & MediaLineMask;
  assign next_addr = (addr_o | AddrWidth'(run_mask)) + 1'b1;

  assign ready_o   = !valid_o || (ready_i && last_o);
  assign recount_o = recount_q && last_o;
  assign segment_o   = '{
    first:     addr_o[LowBits-1:0] & MediaLineMask,
    last:      (last_o ? stop_q : addr_o[LowBits-1:0] | run_mask) & MediaLineMask,
    size_mask: size_mask_q
  };

  always_ff @(posedge clk_i) begin
    if (ready_o) valid_o <= valid_i;
    if (ready_o && valid_i) begin
      id_o        <= id_i;
      addr_o      <= {addr_i[AddrWidth-1:LowBits], start};
      first_o     <= 1'b1;
      last_o      <= left == 0;
      left_q      <= left;
      incr_q      <= !fixed && !wrap;
      recount_q   <= wrap && |(LineBits'(start & moving));
      size_mask_q <= size_mask[LineBits-1:0];
      moving_q    <= moving;
      stop_q      <= (start & ~moving) | (reach[LowBits-1:0] & moving) | size_mask;
    end else if (!ready_o && ready_i) begin
      addr_o[LowBits-1:0] <= (addr_o[LowBits-1:0] & ~moving_q) | (LowBits'(next_addr) & moving_q);
      if (incr_q) addr_o[AddrWidth-1:LowBits] <= next_addr[AddrWidth-1:LowBits];

      first_o <= 1'b0;
      last_o  <= left_q == 1;
      left_q  <= left_q - 1'b1;
    end
    if (rst_i) valid_o <= 1'b0;
  end

endmodule
