// Deficit round robin. A tenant pays the cost of what it is sent from its credit, and whenever no
// tenant that waits has any left, each gets its weight in CostUnits.
//
// A tenant can save up a little, so that a short lull does not cost it its share. One without
// credit may still use a bank that would be idle, until it is deep in debt.
module tandem_schedule_fair
  import tandem_pkg::*;
  import tandem_qos_pkg::*;
#(
  parameter int Tenants = 3
) (
  input  logic               clk_i,
  input  logic               rst_i,
  input  weight_t            weights_i[Tenants],

  // The tenants
  input  logic [Tenants-1:0] waiting_i,
  input  logic [Tenants-1:0] charge_i,  // it pays `cost_i`
  input  cost_t              cost_i,

  output logic [Tenants-1:0] favored_o,  // it has credit
  output logic [Tenants-1:0] barred_o    // it is deep in debt
);

  localparam int DebtBits   = $bits(cost_t) + 3;
  localparam int SavingBits = $bits(cost_t) + 5;
  localparam int CreditBits = $bits(cost_t) + $bits(weight_t) + 2;

  typedef logic [CreditBits-1:0] credit_t;

  logic [Tenants-1:0] waiting_q;
  logic               refill;

  assign refill = |waiting_q && !(|(waiting_q & favored_o));

  always_ff @(posedge clk_i) waiting_q <= waiting_i;

  for (genvar t = 0; t < Tenants; t++) begin : gen_tenant
    credit_t credit_q;
    logic    rich;

    assign rich         = favored_o[t] && |credit_q[CreditBits-1:SavingBits];
    assign favored_o[t] = !credit_q[CreditBits-1];
    assign barred_o[t]  = !favored_o[t] && !(&credit_q[CreditBits-1:DebtBits]);

    always_ff @(posedge clk_i) begin
      credit_q <= credit_q - (charge_i[t] ? credit_t'(cost_i) : '0) +
                  (refill && !rich ? credit_t'({weights_i[t], cost_t'(0)}) : '0);
      if (rst_i) credit_q <= '0;
    end
  end

endmodule
