// The contract between `commit` and one requester:
// - Only a lookup on offer is granted, and none in the cycle of a retry.
// - Three cycles after its grant, a lookup is either accepted or refused.
// - A refusal voids the requester's younger lookups, which get no reply.
//
// The requester's only duty is to offer a refused lookup again before any other.
module tandem_lookup_contract
  import tandem_commit_pkg::*;
#(
  parameter bit AssumeCommit = 1'b0
) (
  input  logic   clk_i,
  input  logic   rst_i,
  input  logic   valid_i,  // the requester's
  input  logic   grant_i,  // these two are commit's
  input  reply_t reply_i
);

  logic [2:0] flying_q;  // by cycle

  always_ff @(posedge clk_i) flying_q <= rst_i || reply_i.retry ? '0 : {flying_q[1:0], grant_i};

  tandem_rule #(AssumeCommit) GrantOnlyOffered_A (
    clk_i, rst_i, !grant_i || (valid_i && !reply_i.retry)
  );
  tandem_rule #(AssumeCommit) OneReplyInTime_A (
    clk_i, rst_i, 2'(reply_i.accept) + 2'(reply_i.retry) == 2'(flying_q[2])
  );

  logic unused_fields;
  assign unused_fields = ^reply_i;

endmodule
