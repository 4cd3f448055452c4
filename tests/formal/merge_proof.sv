// The core's own requests share the commit point with the lookups. Each enters within a bound while
// its queue has room, one at a time, and the lookups lose at most every third cycle.
module merge_proof
  import tandem_pkg::*;
(
  input logic       clk_i,
  input logic [2:0] more_i,
  input logic [2:0] nvm_i,
  input logic       lookup_i,
  input logic       dram_full_i
);

  localparam int Sources = 3;
  localparam int Bound   = 4 * Sources + 1;

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  // A lookup reaches the commit point two cycles after it begins.
  logic [Sources-1:0] valid_q, nvm_q, ready;
  logic [1:0]         lookups_q, held_q;
  logic               hold, valid, nvm;
  req_t               reqs[Sources], req;

  tandem_commit_merge #(.Sources(Sources)) dut (
    .clk_i, .rst_i(rst), .valid_i(valid_q), .ready_o(ready), .nvm_i(nvm_q), .reqs_i(reqs),
    .dram_full_i, .free_i(!lookups_q[1]), .hold_o(hold), .valid_o(valid), .nvm_o(nvm), .req_o(req)
  );

  for (genvar s = 0; s < Sources; s++) begin : gen_source
    assign reqs[s] = '{addr: addr_t'(s), default: '0};

    always_ff @(posedge clk_i) begin
      valid_q[s] <= !rst && (valid_q[s] && !ready[s] || more_i[s]);
      if (!valid_q[s] || ready[s]) nvm_q[s] <= nvm_i[s];
      if (!rst && ready[s]) assert (valid_q[s] && req == reqs[s] && nvm == nvm_q[s]);
    end

    deadline #(.Cycles(Bound)) u_deadline (
      .clk_i, .waiting_i(!rst && valid_q[s] && !ready[s] && (nvm_q[s] || !dram_full_i)),
      .excused_i(1'b0)
    );
  end

  always_ff @(posedge clk_i) begin
    lookups_q <= rst ? '0 : {lookups_q[0], lookup_i && !hold};
    held_q    <= rst ? '0 : {held_q[0], hold};
    if (!rst) begin
      assert ((ready != '0) == (valid && !lookups_q[1]));
      assert (ready == '0 || nvm || !dram_full_i);
      assert (!hold || held_q == '0);
      cover (valid_q == '1 && hold && ready != '0);
    end
  end

endmodule
