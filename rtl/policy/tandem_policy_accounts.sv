// Do a tenant's swaps pay? Its account is charged for each, earns from each access to a page that
// is marked promoted, and loses as much from each to one marked demoted. So it holds the gain over
// the pages' whole stay, less the cost.
//
// A read is worth 1, and a write a quarter, since nothing waits for it. A swap costs twice the
// threshold. If the NVM wears, a write is worth a half, and a swap costs at least 3/4 of Lines, the
// lines of a page: more than the writes of one pass over the page could repay.
//
// A tenant is in credit above zero, and its balance stays between about -8 and 96 times Lines, so
// that neither a good nor a bad past counts for long. It starts at zero. It is lent 64 times Lines
// once, when Lines of its accesses have `reused_i` a page, which one access a line never does.
//
// Latency: two cycles. Throughput: one entry a cycle.
module tandem_policy_accounts
  import tandem_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter  int NumPorts      = 2,
  parameter  int Lines         = 64,
  localparam int ThresholdBits = $clog2(4 * Lines)
) (
  input  logic                     clk_i,
  input  logic                     clear_i,  // all start anew
  input  logic                     wears_i,  // the NVM does
  input  logic [ThresholdBits-1:0] threshold_i,

  // An access that has been counted
  input  logic                     access_i,
  input  tenant_t                  tenant_i,
  input  mark_e                    mark_i,
  input  logic                     write_i,
  input  amount_t                  lines_i,
  input  logic                     lasting_i,  // it counts twice

  // One to a page that has been used more than once a line
  input  logic                     reused_i,
  input  tenant_t                  reuser_i,

  // A swap or a trial
  input  logic                     charge_i,  // holds until `charged_o`; accesses go first
  input  tenant_t                  debtor_i,
  output logic                     charged_o,

  output logic [NumPorts-1:0]      in_credit_o
);

  // A balance is in quarters of a read, and counts up from the deepest debt. Its top three bits
  // tell where it stands.
  localparam int Bits = $clog2(8 * 64 * Lines);

  typedef logic [Bits-1:0] balance_t;

  localparam balance_t Zero    = balance_t'(64 * Lines);
  localparam balance_t Initial = balance_t'(256 * Lines);
  localparam balance_t Wear    = balance_t'(3 * Lines);

  logic [NumPorts-1:0] booked_q;
  balance_t            price, price_q, size, amount_q;  // amount_q is signed
  logic                marked, debit;

  assign marked    = access_i && mark_i != MarkNone;
  assign price     = balance_t'(threshold_i) << 3;
  assign charged_o = charge_i && !marked;
  assign debit     = !marked || mark_i != MarkPromoted;

  // A sampled access stands for many, but counts for at most a page's lines.
  always_comb begin
    automatic balance_t lines = int'(lines_i) < Lines ? balance_t'(lines_i) : balance_t'(Lines);
    if (!marked) size = price_q;
    else size = lines << (!write_i ? 2 : wears_i ? 1 : 0) << lasting_i;
  end

  always_ff @(posedge clk_i) begin
    price_q  <= wears_i && price < Wear ? Wear : price;
    amount_q <= debit ? -size : size;
    booked_q <= marked ? NumPorts'(1) << tenant_i : charge_i ? NumPorts'(1) << debtor_i : '0;
    if (clear_i) booked_q <= '0;
  end

  for (genvar p = 0; p < NumPorts; p++) begin : gen_tenant
    balance_t                balance_q;
    logic [$clog2(Lines):0] reuses_q;
    logic                   at_limit;

    // No amount exceeds half of Zero, so the sum cannot wrap.
    assign at_limit       = amount_q[Bits-1] ? balance_q[Bits-1-:4] == 0 : &balance_q[Bits-1-:3];
    assign in_credit_o[p] = balance_q[Bits-1-:3] != 0;

    always_ff @(posedge clk_i) begin
      if (booked_q[p] && !at_limit) balance_q <= balance_q + amount_q;
      if (reused_i && reuser_i == p && !reuses_q[$clog2(Lines)]) begin
        reuses_q <= reuses_q + 1'b1;
        if (int'(reuses_q) == Lines - 1) balance_q <= Zero + Initial;
      end
      if (clear_i) begin
        balance_q <= Zero - 1'b1;
        reuses_q  <= '0;
      end
    end
  end

endmodule
