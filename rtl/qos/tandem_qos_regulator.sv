// Decides whether one tenant's reads, and its writes, may commit to the NVM: not while it is
// paused, and only within its budgets for cost and for writes.
//
// `used_i` tells of a commit one cycle after it, and `cost_i` one cycle later still. So near the
// end of a budget, one request is let through at a time. Reads and writes then take turns.
module tandem_qos_regulator
  import tandem_pkg::*;
  import tandem_qos_pkg::*;
#(
  parameter int Overshoot = 16  // the most requests that can follow one for which it was open
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  regulation_t regulation_i,

  // The tenant's commits to the NVM
  input  logic        used_i,
  input  logic        used_write_i,
  input  cost_t       cost_i,

  // Its reads, and its writes
  input  logic [1:0]  waiting_i,  // one was refused, and has not committed since
  input  logic [1:0]  room_i,     // the scheduler would take one
  output logic [1:0]  open_o,     // one may commit

  // The monitors
  output logic [31:0] cost_used_o,
  output logic [31:0] throttled_o   // cycles
);

  logic [1:0] recent_q, wrote_q, allowed, rivals, its_turn;
  logic       wrote, last_write_q, settled, some, plenty, some_writes, plenty_writes;
  cost_t      cost;

  assign cost  = recent_q[0] ? cost_i : '0;
  assign wrote = used_i && used_write_i;

  tandem_qos_bucket #(.Overshoot(Overshoot)) u_cost (
    .clk_i, .enable_i(regulation_i.limited && !rst_i), .budget_i(regulation_i.budget),
    .charge_i({1'b0, cost}), .some_o(some), .plenty_o(plenty)
  );

  tandem_qos_bucket #(.Overshoot(Overshoot)) u_writes (
    .clk_i, .enable_i(regulation_i.write_limited && !rst_i), .budget_i(regulation_i.write_budget),
    .charge_i({wrote_q[0], cost_t'(0)}), .some_o(some_writes), .plenty_o(plenty_writes)
  );

  // A write that is held up for another reason does not keep the reads from their turn.
  assign settled = !used_i && recent_q == '0;
  assign rivals  = waiting_i & room_i & {some_writes, 1'b1};

  always_comb begin
    for (int write = 0; write < 2; write++) begin
      its_turn[write] = !rivals[1-write] || last_write_q != 1'(write);
      allowed[write]  = !regulation_i.paused && (plenty || (some && settled && its_turn[write]));
    end
    allowed[1] &= plenty_writes || (some_writes && !wrote && wrote_q == '0);
  end

  assign open_o = allowed & room_i;

  logic held_q;

  always_ff @(posedge clk_i) begin
    recent_q <= {recent_q[0], used_i};
    wrote_q  <= {wrote_q[0], wrote};
    held_q   <= |(waiting_i & ~allowed);
    if (used_i) last_write_q <= used_write_i;
    if (recent_q[0]) cost_used_o <= cost_used_o + 32'(cost_i);
    if (held_q) throttled_o <= throttled_o + 1'b1;
    if (rst_i) {recent_q, wrote_q, held_q, last_write_q, cost_used_o, throttled_o} <= '0;
  end

endmodule
