// Brings the core's own requests to the commit point, round robin, in cycles that have no lookup
// there. While one waits, every third cycle is kept free of lookups.
//
// All requests are therefore in one order, which the media keep for each address. That is why a
// swap need not wait for committed requests: its reads queue up behind them.
module tandem_commit_merge
  import tandem_pkg::*;
#(
  parameter int Sources = 3
) (
  input  logic               clk_i,
  input  logic               rst_i,

  // The sources
  input  logic [Sources-1:0] valid_i,
  output logic [Sources-1:0] ready_o,
  input  logic [Sources-1:0] nvm_i,  // the NVM's queue always has room for these
  input  req_t               reqs_i[Sources],

  // The commit point
  input  logic               dram_full_i,
  input  logic               free_i,  // it has no lookup
  output logic               hold_o,  // no lookup may begin
  output logic               valid_o,
  output logic               nvm_o,
  output req_t               req_o
);

  logic [Sources-1:0]             able, grant;
  logic [index_bits(Sources)-1:0] chosen;
  logic                           held_q;

  assign able    = dram_full_i ? valid_i & nvm_i : valid_i;
  assign valid_o = |able;
  assign ready_o = free_i ? grant : '0;
  assign nvm_o   = |(grant & nvm_i);
  assign req_o   = reqs_i[chosen];

  tandem_arbiter #(.Width(Sources)) u_sources (
    .clk_i, .rst_i, .request_i(able), .advance_i(valid_o && free_i), .grant_o(grant),
    .index_o(chosen)
  );

  always_ff @(posedge clk_i) begin
    hold_o <= valid_o && !free_i && !hold_o && !held_q && !rst_i;
    held_q <= hold_o;
  end

endmodule
