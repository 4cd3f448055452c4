// A queue in front of a pipeline that refuses instead of stalling. Requests go out in order and
// ahead of their verdicts; a retry winds the queue back to the oldest request without one.
//
// A request is offered only once it is armed, which for a write means that its data is in. With
// Bypass, a request is armed by its push and can be offered in the same cycle.
//
// Assumes that at most Depth requests are without a verdict, and no grant in the cycle of a retry.
module tandem_replay #(
  parameter int Width  = 8,
  parameter int Depth  = 16,
  parameter bit Bypass = 1'b0
) (
  input  logic             clk_i,
  input  logic             rst_i,

  // The requests
  input  logic             push_i,
  input  logic [Width-1:0] data_i,
  input  logic             arm_i,  // the oldest that is not armed yet

  // Their offers to the pipeline
  output logic             valid_o,
  output logic [Width-1:0] data_o,
  input  logic             grant_i,

  // Its verdict on the oldest that has none
  input  logic             accept_i,
  input  logic             retry_i
);

  localparam int PtrBits = $clog2(Depth);
  typedef logic [PtrBits:0] ptr_t;

  logic [Width-1:0] entries_q[Depth];

  logic [PtrBits-1:0] write_q;
  ptr_t               armed_q, issue_q, commit_q;
  ptr_t               armed_d, issue_d;
  logic               queued_q;  // armed_q != issue_q, kept in a register for the arbiter's sake

  assign valid_o = queued_q || (Bypass && push_i);
  assign data_o  = Bypass && !queued_q ? data_i : entries_q[issue_q[PtrBits-1:0]];

  assign armed_d = armed_q + ptr_t'(arm_i);
  assign issue_d = issue_q + 1'b1;

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      entries_q[write_q] <= data_i;
      write_q            <= write_q + 1'b1;
    end
    if (accept_i) commit_q <= commit_q + 1'b1;
    armed_q <= armed_d;
    if (retry_i) begin
      issue_q  <= commit_q;
      queued_q <= 1'b1;
    end else if (grant_i) begin
      issue_q  <= issue_d;
      queued_q <= arm_i ? queued_q : armed_q != issue_d;
    end else if (arm_i) begin
      queued_q <= 1'b1;
    end
    if (rst_i) begin
      write_q  <= '0;
      armed_q  <= '0;
      issue_q  <= '0;
      commit_q <= '0;
      queued_q <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  GrantOnlyOffered_A: assert property (@(posedge clk_i) rst_i || !grant_i || (valid_o && !retry_i));
  ReplyOnlyIssued_A:  assert property (@(posedge clk_i)
                                       rst_i || !(accept_i || retry_i) || issue_q != commit_q);
`endif

endmodule
