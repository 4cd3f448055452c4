// A leaky bucket. Charges fill it, `budget_i.rate` drains it, and its outputs say how much room is
// left below `budget_i.burst`. Its unit is CostUnit, which no charge exceeds.
//
// A charge shows in the outputs two cycles later. `plenty_o` leaves room for the charges that can
// be on their way meanwhile.
module tandem_qos_bucket
  import tandem_pkg::*;
  import tandem_qos_pkg::*;
#(
  parameter int Overshoot = 16,  // the most charges that come whatever the outputs say
  parameter int Unseen    = 4    // the most charges that are admitted on one value of `plenty_o`
) (
  input  logic                   clk_i,
  input  logic                   enable_i,  // low: empty, and always open
  input  budget_t                budget_i,
  input  logic [$bits(cost_t):0] charge_i,  // in this cycle
  output logic                   some_o,    // one more charge fits
  output logic                   plenty_o
);

  localparam int FractionBits = $bits(budget_i.rate);
  localparam int WholeBits    = $clog2(2 ** $bits(budget_i.burst) + Overshoot + Unseen);
  localparam int LevelBits    = WholeBits + FractionBits;
  localparam int FineBits     = FractionBits - $bits(cost_t);

  logic [$bits(charge_i):0]  loss;
  logic [LevelBits-1:0]      level_q;
  logic [LevelBits:0]        next;
  logic signed [WholeBits:0] room;

  // The level loses the rate less the charge. Taking the two together first, in only the bits that
  // they share, leaves one wide adder.
  assign loss = {2'b0, budget_i.rate[FractionBits-1:FineBits]} - {1'b0, charge_i};
  assign next = {1'b0, level_q} -
                {{WholeBits - 1{loss[$bits(loss)-1]}}, loss, budget_i.rate[FineBits-1:0]};

  // The level's fraction may take up to one unit of this.
  assign room = (WholeBits + 1)'(budget_i.burst) - {1'b0, level_q[FractionBits+:WholeBits]};

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      level_q  <= next[LevelBits] ? '0 : LevelBits'(next);
      some_o   <= room > 1;
      plenty_o <= int'(room) > Unseen;
    end else begin
      {level_q, some_o, plenty_o} <= {LevelBits'(0), 2'b11};
    end
  end

endmodule
