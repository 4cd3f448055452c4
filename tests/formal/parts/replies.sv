// The map as a port sees it: any lookup may be granted, and three cycles later accepted, rejected
// or refused. map_proof asserts this of the real one.
module replies
  import tandem_pkg::*;
(
  input  logic    clk_i,
  input  logic    rst_i,
  input  logic    valid_i,
  input  lookup_t lookup_i,
  input  logic    may_grant_i,
  input  logic    refuse_i,
  input  logic    reject_i,
  output logic    grant_o,
  output reply_t  reply_o,
  output logic    commit_o,
  output lookup_t committed_o
);

  logic [2:0] flying_q;
  lookup_t    lookups_q[3];

  assign reply_o = '{
    accept: flying_q[2] && !refuse_i, retry: flying_q[2] && refuse_i,
    resp: reject_i ? RespDecerr : RespOkay, slot: lookups_q[2].slot
  };
  assign grant_o     = may_grant_i && valid_i && !reply_o.retry;
  assign commit_o    = reply_o.accept && !reject_i;
  assign committed_o = lookups_q[2];

  always_ff @(posedge clk_i) begin
    flying_q  <= rst_i || reply_o.retry ? '0 : {flying_q[1:0], grant_o};
    lookups_q <= '{lookup_i, lookups_q[0], lookups_q[1]};
  end

endmodule
