// The contract between the core and a tier's back end.
//
// The core:
// - holds a request, and a word, until it is taken;
// - asks for whole words within one media line, and calls only a write durable.
//
// The back end:
// - gives words only for a read that is on offer, or taken and unanswered;
// - acknowledges a write only after it has taken both the request and the last word.
//
// Two duties of the back end need a model of the memory, and so are left to its own proof and
// tests: it keeps the order of the requests to an address, and a durable write's promise.
module tandem_media_contract
  import tandem_pkg::*;
#(
  parameter int DataWidth      = 128,
  parameter int MediaLineBytes = 256,
  parameter int CountBits      = 12,   // of the requests that can be unanswered
  parameter bit AssumeCore     = 1'b0,
  parameter bit AssumeBackEnd  = 1'b0
) (
  input  logic                   clk_i,
  input  logic                   rst_i,

  // Down
  input  logic                   req_valid_i,
  input  logic                   req_ready_i,
  input  req_t                   req_i,
  input  logic                   wdata_valid_i,
  input  logic                   wdata_ready_i,
  input  logic [DataWidth-1:0]   wdata_i,
  input  logic [DataWidth/8-1:0] wstrb_i,
  input  logic                   wlast_i,

  // Up, as they are taken
  input  logic                   rsp_i,
  input  logic                   rsp_last_i,
  input  logic                   ack_i
);

  typedef logic [CountBits-1:0] count_t;

  localparam int WordBytes = DataWidth / 8;

  count_t reads_q, writes_q, filled_q;  // unanswered; the last counts writes by their last words
  logic   read, write, filled, in_line;
  int     offset;

  assign read    = req_valid_i && req_ready_i && !req_i.write;
  assign write   = req_valid_i && req_ready_i && req_i.write;
  assign filled  = wdata_valid_i && wdata_ready_i && wlast_i;
  assign offset  = int'($clog2(MediaLineBytes)'(req_i.addr));
  assign in_line = offset % WordBytes == 0 && offset + WordBytes * int'(req_i.len) < MediaLineBytes;

  always_ff @(posedge clk_i) begin
    reads_q  <= reads_q + count_t'(read) - count_t'(rsp_i && rsp_last_i);
    writes_q <= writes_q + count_t'(write) - count_t'(ack_i);
    filled_q <= filled_q + count_t'(filled) - count_t'(ack_i);
    if (rst_i) {reads_q, writes_q, filled_q} <= '0;
  end

  tandem_stream_contract #(.Width($bits(req_t)), .AssumeSender(AssumeCore)) u_req (
    .clk_i, .rst_i, .valid_i(req_valid_i), .ready_i(req_ready_i), .data_i(req_i)
  );
  tandem_stream_contract #(.Width(9 * WordBytes + 1), .AssumeSender(AssumeCore)) u_wdata (
    .clk_i, .rst_i, .valid_i(wdata_valid_i), .ready_i(wdata_ready_i),
    .data_i({wdata_i, wstrb_i, wlast_i})
  );

  tandem_rule #(AssumeCore) WithinMediaLine_A (clk_i, rst_i, !req_valid_i || in_line);
  tandem_rule #(AssumeCore) OnlyWritesDurable_A (
    clk_i, rst_i, !req_valid_i || req_i.write || !req_i.durable
  );
  tandem_rule #(AssumeBackEnd) WordsOnlyForReads_A (
    clk_i, rst_i, !rsp_i || (req_valid_i && !req_i.write) || reads_q != 0
  );
  tandem_rule #(AssumeBackEnd) AckOnlyWholeWrites_A (
    clk_i, rst_i, !ack_i || ((write || writes_q != 0) && (filled || filled_q != 0))
  );

endmodule
