// The commit rule in a port: however lookups are refused, each request is accepted exactly once, in
// order, and never before it is armed. Replies come as from tandem_commit: three cycles after
// the grant, with a retry voiding the younger lookups.
module replay_proof
  import tandem_pkg::*;
  import tandem_commit_pkg::*;
#(
  parameter bit Bypass = 1'b0
) (
  input logic clk_i,
  input logic push_i,
  input logic arm_i,
  input logic grant_i,
  input logic refuse_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [2:0]      pushed_q, armed_q, accepted_q, flying_q;
  logic [2:0][2:0] numbers_q;
  logic            push, arm, valid, grant, accept, retry;
  lookup_t         lookup;

  assign push   = push_i && 3'(pushed_q - accepted_q) != 4;
  assign arm    = Bypass ? push : arm_i && armed_q != pushed_q;
  assign accept = flying_q[2] && !refuse_i;
  assign retry  = flying_q[2] && refuse_i;
  assign grant  = grant_i && valid && !retry;

  tandem_replay #(.Width($bits(lookup_t)), .Depth(4), .Bypass(Bypass)) dut (
    .clk_i, .rst_i(rst), .push_i(push), .data_i(lookup_t'(pushed_q)), .arm_i(arm),
    .valid_o(valid), .data_o(lookup), .grant_i(grant), .accept_i(accept), .retry_i(retry)
  );

  always_ff @(posedge clk_i) begin
    pushed_q   <= rst ? '0 : pushed_q + 3'(push);
    armed_q    <= rst ? '0 : armed_q + 3'(arm);
    accepted_q <= rst ? '0 : accepted_q + 3'(accept);
    flying_q   <= rst || retry ? '0 : {flying_q[1:0], grant};
    numbers_q  <= {numbers_q[1:0], 3'(lookup)};
    if (!rst) begin
      assert (!flying_q[2] || (numbers_q[2] == accepted_q && accepted_q != armed_q));
      assert (!valid || lookup == lookup_t'(3'(lookup)));
      assert (valid || flying_q != 0 || accepted_q == armed_q);
      cover (retry && flying_q == '1);
    end
  end

endmodule
