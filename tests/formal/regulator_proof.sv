// In any interval, the cost that a regulator admits is at most rate * time + burst, and likewise
// the writes. Requests commit whenever it lets them, at any cost, and it hears of them as late as
// it does in the core. A pause admits nothing.
module regulator_proof
  import tandem_pkg::*;
  import tandem_qos_pkg::*;
#(
  parameter bit Writes = 1'b0  // which of the two budgets is followed
) (
  input logic        clk_i,
  input regulation_t regulation_i,
  input logic        request_i,
  input logic        write_i,
  input cost_t       cost_i,
  input logic [1:0]  waiting_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  // The followed budget is any, but stays as it is. All else may change in every cycle.
  budget_t     budget_q;
  regulation_t regulation;

  always_comb begin
    regulation = regulation_i;
    if (Writes) {regulation.write_limited, regulation.write_budget} = {1'b1, budget_q};
    else {regulation.limited, regulation.budget} = {1'b1, budget_q};
  end

  logic [1:0]  open, admitted_q, writes_q;
  logic        admit, running_q;
  cost_t       costs_q[2];
  logic [31:0] unused_cost, unused_throttled;

  tandem_qos_regulator dut (
    .clk_i, .rst_i(rst), .regulation_i(regulation), .used_i(admitted_q[0]),
    .used_write_i(writes_q[0]), .cost_i(costs_q[1]), .waiting_i, .room_i('1), .open_o(open),
    .cost_used_o(unused_cost), .throttled_o(unused_throttled)
  );

  assign admit = running_q && request_i && open[write_i];

  // Amounts are in 2**-24 of a CostUnit, like the rate. What was admitted is added up two cycles
  // later, which shifts every interval alike. `excess_q` is the most by which any interval that
  // ends now exceeds rate * time: the worst is empty, or the last cycle's worst made one longer.
  logic [33:0] amount, next;
  logic [32:0] excess_q, level;
  logic [8:0]  whole_q;

  assign amount = !admitted_q[1] ? '0 :
                  Writes ? 34'({writes_q[1], 24'b0}) : 34'({costs_q[1], 12'b0});
  assign next   = {1'b0, excess_q} - 34'(budget_q.rate) + amount;
  assign level  = Writes ? dut.u_writes.level_q : dut.u_cost.level_q;

  always_ff @(posedge clk_i) begin
    if (rst) budget_q <= regulation_i.budget;
    running_q  <= !rst;
    admitted_q <= rst ? '0 : {admitted_q[0], admit};
    writes_q   <= {writes_q[0], write_i};
    costs_q    <= '{cost_i, costs_q[0]};
    excess_q   <= rst || next[33] ? '0 : next[32:0];
    whole_q    <= excess_q[32:24] + 9'(admitted_q[1] && (!Writes || writes_q[1]));

    if (!rst) begin
      assert (excess_q <= {1'b0, budget_q.burst, 24'b0});
      assert (!regulation.paused || open == '0);
      cover (budget_q.burst == 8 && excess_q[32:24] == 7);

      // So that the induction closes:
      assert (excess_q == level && (excess_q == 0 || excess_q[32:24] < 9'(budget_q.burst)));
      assert (!running_q || excess_q[32:24] <= whole_q);
    end
  end

endmodule
