// One port's reads, from AR to R. It holds the words as the media return them, and plays each
// finished segment out beat by beat. Beats that no medium gave, or with an error, carry zeros.
//
// A tenant that takes no data holds up only this. No output depends combinationally on an AXI
// input.
//
// The buffer's output register is RDATA. While the current segment's last beat waits, the first
// word of the next one is being addressed, so segments follow each other without a gap.
module tandem_host_read
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_host_pkg::*;
#(
  parameter cfg_t    Cfg    = DefaultCfg,
  parameter source_t Source = '0
) (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     failed_i,  // every further answer is SLVERR

  // AR
  input  logic                     arvalid_i,
  output logic                     arready_o,
  input  logic [Cfg.IdWidth-1:0]   arid_i,
  input  logic [Cfg.AddrWidth-1:0] araddr_i,
  input  logic [7:0]               arlen_i,
  input  logic [2:0]               arsize_i,
  input  logic [1:0]               arburst_i,

  // R
  output logic                     rvalid_o,
  input  logic                     rready_i,
  output logic [Cfg.IdWidth-1:0]   rid_o,
  output logic [Cfg.DataWidth-1:0] rdata_o,
  output logic [1:0]               rresp_o,
  output logic                     rlast_o,

  // Its segments
  output logic                     lookup_soon_o,
  output logic                     lookup_valid_o,
  output lookup_t                  lookup_o,
  input  logic                     lookup_grant_i,
  input  reply_t                   reply_i,
  output arrival_t                 arrival_o,

  // The fabric
  input  bus_t                     bus_i,
  input  logic [Cfg.DataWidth-1:0] rsp_data_i
);

  localparam int           WordBits      = $clog2(Cfg.DataWidth / 8);
  localparam int           BeatBits      = index_bits(Cfg.MediaLineBytes * 8 / Cfg.DataWidth);
  localparam line_offset_t MediaLineMask = line_offset_t'(Cfg.MediaLineBytes - 1);

  typedef logic [$clog2(Cfg.Outstanding)-1:0] number_t;  // of a tag

  segment_t added, segment_q;  // segment_q.first follows the beat on the bus
  number_t  next_tag, done_tag;
  resp_e    resp;
  logic     arriving, next_zeros, done_zeros, done_last, segment_ends;

  assign arriving = bus_i.rsp_valid && bus_i.rsp.tag.source == Source;

  tandem_host_channel #(.Cfg(Cfg), .Write(1'b0)) u_channel (
    .clk_i, .rst_i, .failed_i,
    .valid_i(arvalid_i), .ready_o(arready_o), .id_i(arid_i), .addr_i(araddr_i), .len_i(arlen_i),
    .size_i(arsize_i), .burst_i(arburst_i), .arrival_o, .segment_o(added), .arm_i(arrival_o.valid),
    .lookup_soon_o, .lookup_valid_o, .lookup_o, .lookup_grant_i, .reply_i,
    .finish_i(arriving && bus_i.rsp.last), .error_i(arriving && bus_i.rsp.error),
    .finish_tag_i(number_t'(bus_i.rsp.tag.slot)), .next_tag_o(next_tag), .next_zeros_o(next_zeros),
    .done_valid_o(rvalid_o), .done_ready_i(rready_i && segment_ends), .done_tag_o(done_tag),
    .done_id_o(rid_o), .done_last_o(done_last), .done_zeros_o(done_zeros), .done_resp_o(resp)
  );

  logic [$bits(segment_t)-1:0] segments_q[Cfg.Outstanding];
  line_offset_t                beat_end;
  logic [BeatBits-1:0]         word_q, next_word;
  logic                        step, load;

  assign beat_end     = segment_q.first | line_offset_t'(segment_q.size_mask);
  assign segment_ends = beat_end == segment_q.last;
  assign next_word    = word_q + BeatBits'(&beat_end[WordBits-1:0]);

  assign step    = !rvalid_o || rready_i;
  assign load    = !rvalid_o || segment_ends;
  assign rlast_o = done_last && segment_ends;
  assign rresp_o = resp;

  tandem_ram #(.Width(Cfg.DataWidth), .AddrBits($bits(number_t) + BeatBits)) u_buffer (
    .clk_i, .write_i(arriving),
    .write_addr_i({number_t'(bus_i.rsp.tag.slot), BeatBits'(bus_i.rsp.beat)}),
    .write_data_i(rsp_data_i),
    .read_i(step), .read_addr_i(load ? {next_tag, BeatBits'(0)} : {done_tag, next_word}),
    .read_zero_i(load ? next_zeros : done_zeros), .read_data_o(rdata_o)
  );

  always_ff @(posedge clk_i) begin
    if (arrival_o.valid) segments_q[number_t'(arrival_o.slot)] <= added;
    if (step && load) begin
      segment_q <= segments_q[next_tag];
      word_q    <= '0;
    end else if (step) begin
      segment_q.first <= (beat_end + 1'b1) & MediaLineMask;
      word_q          <= next_word;
    end
  end

  logic unused_fields;
  assign unused_fields = ^bus_i;

endmodule
