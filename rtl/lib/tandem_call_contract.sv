// The contract of a call, which a client makes and a server answers some cycles later:
// - The client holds a call, unchanged, up to and including the cycle of its answer.
// - The server answers only a call that has been up for a cycle or more.
//
// A simulation checks both sides. A proof of one side assumes the other's duties.
module tandem_call_contract #(
  parameter int Width        = 1,
  parameter bit AssumeClient = 1'b0,
  parameter bit AssumeServer = 1'b0
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             valid_i,  // the client's
  input  logic [Width-1:0] call_i,
  input  logic             done_i    // the server's
);

  logic             open_q;
  logic [Width-1:0] call_q;

  always_ff @(posedge clk_i) {open_q, call_q} <= {!rst_i && valid_i && !done_i, call_i};

  tandem_rule #(AssumeClient) CallHolds_A (clk_i, rst_i, !open_q || (valid_i && call_i == call_q));
  tandem_rule #(AssumeServer) AnswerOnlyCalls_A (clk_i, rst_i, !done_i || open_q);

endmodule
