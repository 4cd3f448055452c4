// Exchanges the contents of two frames, one media line at a time, with up to Window in flight.
//
// A media line is locked from when its reads are offered until its writes have been queued. The
// media keep the order of requests to an address, so what committed before the lock is seen by the
// reads, and what commits after it sees the writes. A throttled swap only locks no further line.
//
// Writes to the NVM are durable. A line left dirty in its bank's buffer would be written back at
// the cost of the next access to that bank, and this way it is mostly done while the bank is idle.
module tandem_swap_copy
  import tandem_pkg::*;
#(
  parameter int DataWidth      = 128,
  parameter int PageBytes      = 4096,
  parameter int MediaLineBytes = 256,
  parameter int Window         = 4
) (
  input  logic                 clk_i,
  input  logic                 rst_i,

  input  logic                 run_i,    // high for the whole swap; low rewinds
  input  logic                 failed_i,
  input  logic                 open_i,   // to the NVM
  output logic                 wanting_o,
  input  frame_t               frame_a_i,
  input  frame_t               frame_b_i,
  output progress_t            locked_o,
  output progress_t            moved_o,
  output logic                 done_o,   // every write has been acknowledged

  output logic                 req_valid_o,
  input  logic                 req_ready_i,
  output logic                 req_nvm_o,
  output req_t                 req_o,

  input  logic                 rsp_valid_i,
  input  rsp_t                 rsp_i,
  input  logic [DataWidth-1:0] rsp_data_i,
  input  logic                 ack_valid_i,
  input  ack_t                 ack_i,
  input  logic                 fetch_valid_i,
  input  fetch_t               fetch_i,
  output logic [DataWidth-1:0] fetch_data_o  // zeros for another source's fetch
);

  localparam int Words      = MediaLineBytes * 8 / DataWidth;
  localparam int BeatBits   = index_bits(Words);
  localparam int MediaLines = PageBytes / MediaLineBytes;
  localparam int StepBits   = $clog2(MediaLines) + 1;
  localparam int SlotBits   = $clog2(2 * Window);

  typedef logic [StepBits-1:0] step_t;
  typedef logic [SlotBits-1:0] half_t;  // a place in the window, and which frame its data is from

  function automatic half_t half(step_t step, logic from_b);
    return half_t'({step, from_b});
  endfunction

  step_t               locked_q, moved_q, step_q;
  logic                write_q, side_b_q;
  logic [2*Window-1:0] busy_q, arrived_q;
  logic                can_read, can_write;
  frame_t              frame;
  half_t               slot;

  assign wanting_o = run_i && (frame_a_i.nvm || frame_b_i.nvm) && locked_q != step_t'(MediaLines);
  assign can_read  = locked_q != step_t'(MediaLines) && (open_i || !wanting_o) &&
                     !busy_q[half(locked_q, 1'b0)] && !busy_q[half(locked_q, 1'b1)];
  assign can_write = arrived_q[half(moved_q, 1'b0)] && arrived_q[half(moved_q, 1'b1)];

  assign frame     = side_b_q ? frame_b_i : frame_a_i;
  assign slot      = half(step_q, side_b_q ^ write_q);
  assign req_nvm_o = frame.nvm;
  assign req_o     = '{
    addr:    (addr_t'(frame.index) << $clog2(PageBytes)) |
             ((addr_t'(step_q) << $clog2(MediaLineBytes)) & ~addr_t'(PageBytes)),
    len:     beat_t'(Words - 1),
    write:   write_q,
    durable: write_q && frame.nvm,
    tag:     '{source: SourceCopy, slot: slot_t'(slot)}
  };

  assign locked_o = progress_t'(locked_q);
  assign moved_o  = progress_t'(moved_q);
  assign done_o   = moved_q == step_t'(MediaLines) && busy_q == '0;

  logic rsp;
  assign rsp = rsp_valid_i && rsp_i.tag.source == SourceCopy;

  tandem_ram #(.Width(DataWidth), .AddrBits(SlotBits + BeatBits)) u_buffer (
    .clk_i, .write_i(rsp), .write_addr_i({half_t'(rsp_i.tag.slot), BeatBits'(rsp_i.beat)}),
    .write_data_i(rsp_data_i),
    .read_i(fetch_valid_i), .read_addr_i({half_t'(fetch_i.tag.slot), BeatBits'(fetch_i.beat)}),
    .read_zero_i(fetch_i.tag.source != SourceCopy), .read_data_o(fetch_data_o)
  );

  always_ff @(posedge clk_i) begin
    if (rsp && rsp_i.last) arrived_q[half_t'(rsp_i.tag.slot)] <= 1'b1;
    if (ack_valid_i && ack_i.tag.source == SourceCopy) busy_q[half_t'(ack_i.tag.slot)] <= 1'b0;

    if (!req_valid_o) begin
      req_valid_o <= run_i && !failed_i && (can_write || can_read);
      side_b_q    <= 1'b0;
      write_q     <= can_write;
      step_q      <= can_write ? moved_q : locked_q;
      if (run_i && !can_write && can_read) locked_q <= locked_q + 1'b1;
    end else if (req_ready_i) begin
      req_valid_o     <= !side_b_q;
      side_b_q        <= 1'b1;
      busy_q[slot]    <= 1'b1;
      arrived_q[slot] <= 1'b0;
      if (write_q && side_b_q) moved_q <= moved_q + 1'b1;
    end

    if (!run_i) begin
      locked_q <= '0;
      moved_q  <= '0;
    end
    if (rst_i) begin
      req_valid_o <= 1'b0;
      busy_q      <= '0;
      arrived_q   <= '0;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{rsp_i, ack_i, fetch_i};

endmodule
