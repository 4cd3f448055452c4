// One tier's queue of committed requests. It fetches each write's data from its source while the
// request waits, so that the medium gets both without a gap.
//
// Tenants may fill it up to Depth - Reserved - 1 entries, the one with priority one more; the rest
// is kept for Tandem's own traffic. Latency: one cycle, or none with FallThrough.
module tandem_fabric_queue
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
#(
  parameter int DataWidth   = 128,
  parameter int Depth       = 32,
  parameter int Reserved    = 10,
  parameter bit FallThrough = 1'b0
) (
  input  logic                   clk_i,
  input  logic                   rst_i,

  // The writer
  input  logic                   push_i,
  input  req_t                   req_i,
  input  logic                   part_valid_i,  // with the push, and after it for further parts
  input  part_t                  part_i,
  output room_t                  room_o,
  output logic                   full_o,

  // Its turn at the fetch bus, and the word that comes a cycle later
  output logic                   fetch_valid_o,
  input  logic                   fetch_grant_i,
  output fetch_t                 fetch_o,
  input  logic [DataWidth-1:0]   fetch_data_i,
  input  logic [DataWidth/8-1:0] fetch_strb_i,

  // The medium
  output logic                   req_valid_o,
  input  logic                   req_ready_i,
  output req_t                   req_o,
  output logic                   wdata_valid_o,
  input  logic                   wdata_ready_i,
  output logic [DataWidth-1:0]   wdata_o,
  output logic [DataWidth/8-1:0] wstrb_o,
  output logic                   wlast_o
);

  localparam int Words = 4;  // covers the fetch loop at one word a cycle
  localparam int Limit = Depth - Reserved;

  logic [$clog2(Depth):0] requests, writes;
  logic [$clog2(Words):0] words;
  logic                   write_valid, last, last_part, fetched_q, fetched_last_q;
  beat_t                  len, beat_q;

  tandem_fifo #(.Width($bits(req_t)), .Depth(Depth), .FallThrough(FallThrough)) u_requests (
    .clk_i, .rst_i, .push_i, .data_i(req_i), .level_o(requests),
    .valid_o(req_valid_o), .ready_i(req_ready_i), .data_o(req_o)
  );

  tandem_fifo #(.Width($bits(tag_t) + $bits(beat_t) + 1), .Depth(Depth)) u_writes (
    .clk_i, .rst_i, .push_i(part_valid_i && part_i.write),
    .data_i({part_i.tag, part_i.len, part_i.last}),
    .level_o(writes), .valid_o(write_valid), .ready_i(fetch_grant_i && last),
    .data_o({fetch_o.tag, len, last_part})
  );

  // Data and strobes queue side by side: a joint, unaligned word would be slow to simulate.
  logic [$clog2(Words):0] unused_level;
  logic                   unused_valid;

  tandem_fifo #(.Width(DataWidth), .Depth(Words)) u_data (
    .clk_i, .rst_i, .push_i(fetched_q), .data_i(fetch_data_i), .level_o(words),
    .valid_o(wdata_valid_o), .ready_i(wdata_ready_i), .data_o(wdata_o)
  );

  tandem_fifo #(.Width(DataWidth / 8 + 1), .Depth(Words)) u_strb (
    .clk_i, .rst_i, .push_i(fetched_q), .data_i({fetched_last_q, fetch_strb_i}),
    .level_o(unused_level), .valid_o(unused_valid), .ready_i(wdata_ready_i),
    .data_o({wlast_o, wstrb_o})
  );

  assign last          = beat_q == len;
  assign fetch_o.beat  = beat_q;
  assign fetch_valid_o = write_valid && int'(words) < Words - 1;

  assign room_o.any     = int'(requests) < Limit - 1 && int'(writes) < Limit - 1;
  assign room_o.favored = int'(requests) < Limit && int'(writes) < Limit;
  assign full_o         = requests[$clog2(Depth)] || writes[$clog2(Depth)];

  always_ff @(posedge clk_i) begin
    fetched_q      <= fetch_grant_i;
    fetched_last_q <= last && last_part;
    if (fetch_grant_i) beat_q <= last ? '0 : beat_q + 1'b1;
    if (rst_i) begin
      fetched_q <= 1'b0;
      beat_q    <= '0;
    end
  end

endmodule
