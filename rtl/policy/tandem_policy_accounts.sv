// Who pays for a swap? Earlier swaps do, out of what they have saved. A marked page is one that
// would be in the other tier without them, so each access to it is a gain or a loss. A gain counts
// only once the page is `reused_i`, so one pass over a page never pays for the next.
//
// - The budget holds saved wear, and pays while it can. A write to a promoted page earns one NVM
//   write, and one to a demoted page loses one. It starts with enough for nine swaps, and any NVM
//   write refills it that far by 1/64: that is all that is ever risked.
// - A tenant's account holds saved time. A read of a page that has moved to the faster tier earns
//   1, and a write a half; a page that has moved to the slower tier loses as much. A swap costs
//   the threshold. A debt could bar the tenant for good, so while it keeps a proven page waiting,
//   every 16th access to that page repays a half.
//
// All have a floor and a cap, so that neither a good nor a bad past counts for long.
//
// Latency: four cycles. Throughput: one entry a cycle.
module tandem_policy_accounts
  import tandem_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter int NumPorts   = 2,
  parameter int Lines      = 64,  // of a page
  parameter int MediaLines = 16   // the NVM writes of a swap
) (
  input  logic                     clk_i,
  input  logic                     clear_i,  // all start anew

  // The tiers
  input  logic                     worthwhile_i,  // one is faster
  input  logic                     demoting_i,    // that is the NVM
  input  logic [$clog2(Lines):0]   threshold_i,

  // An access that has been counted
  input  logic                     access_i,
  input  tenant_t                  tenant_i,
  input  mark_e                    mark_i,
  input  logic                     nvm_i,
  input  logic                     write_i,
  input  amount_t                  lines_i,
  input  logic                     reused_i,   // its page has had more accesses than it has lines
  input  logic                     waiting_i,  // that page is proven hot, and in the slower tier

  // A swap
  input  logic                     charge_i,  // holds until `charged_o`; accesses go first
  input  tenant_t                  debtor_i,
  output logic                     charged_o,

  // Each tenant
  output logic [NumPorts-1:0]      in_credit_o,  // the budget or its account would pay
  output logic [NumPorts-1:0]      solvent_o     // its account is not in debt
);

  // The budget counts in 1/64 of an NVM write, and the accounts in halves of a read.
  localparam int SwapBits    = $clog2(64 * MediaLines);
  localparam int BudgetBits  = SwapBits + 6;
  localparam int AccountBits = $clog2(2 * 256 * Lines);

  typedef logic signed [BudgetBits+1:0]  budget_t;
  typedef logic signed [AccountBits+1:0] account_t;

  budget_t                budget, wear, wear_q;
  account_t               worth, worth_q;
  logic [$clog2(Lines):0] lines;
  logic [NumPorts-1:0]    tenant, booked_q;
  logic [3:0]             waits_q;
  logic                   marked, promoted, gained, refills, waits, repays;
  logic                   funded_q, low_q, wears_q;

  // A sampled access stands for many, but counts for at most a page's lines.
  assign lines     = int'(lines_i) < Lines ? $bits(lines)'(lines_i) : $bits(lines)'(Lines);
  assign tenant    = NumPorts'(1) << tenant_i;
  assign marked    = access_i && mark_i != MarkNone;
  assign promoted  = marked && mark_i == MarkPromoted;
  assign gained    = marked && promoted != demoting_i;
  assign refills   = access_i && nvm_i && write_i && low_q;
  assign waits     = access_i && waiting_i && (tenant & solvent_o) == 0;
  assign repays    = waits && &waits_q;
  assign charged_o = charge_i && !marked && !repays;

  assign wear  = marked ? budget_t'(lines) << 6 : budget_t'(1) << SwapBits;
  assign worth = marked ? account_t'(lines) << !write_i : account_t'(threshold_i) << 1;

  always_ff @(posedge clk_i) begin
    wear_q   <= promoted ? wear : marked || charge_i ? -wear : budget_t'(1);
    wears_q  <= marked ? write_i && (reused_i || !promoted) :
                charge_i ? charged_o && funded_q : refills;
    worth_q  <= repays ? account_t'(1) : gained ? worth : -worth;
    booked_q <= repays || (marked && worthwhile_i && (reused_i || !gained)) ? tenant :
                NumPorts'(charged_o && !funded_q) << debtor_i;
    if (waits) waits_q <= waits_q + 1'b1;

    funded_q <= !budget[BudgetBits+1] && budget >> SwapBits + 3 != 0;
    low_q    <= budget[BudgetBits+1] || budget >> SwapBits + 4 == 0;
    if (clear_i) {wears_q, booked_q, waits_q} <= '0;
  end

  tandem_policy_balance #(.CapBits(BudgetBits), .Initial(16 << SwapBits)) u_budget (
    .clk_i, .clear_i, .book_i(wears_q), .amount_i(wear_q), .balance_o(budget)
  );

  for (genvar p = 0; p < NumPorts; p++) begin : gen_tenant
    account_t account;

    tandem_policy_balance #(.CapBits(AccountBits)) u_account (
      .clk_i, .clear_i, .book_i(booked_q[p]), .amount_i(worth_q), .balance_o(account)
    );

    assign solvent_o[p] = !account[AccountBits+1];

    always_ff @(posedge clk_i) begin
      in_credit_o[p] <= funded_q || (solvent_o[p] && account >> $clog2(2 * Lines) != 0);
      if (clear_i) in_credit_o[p] <= 1'b0;
    end
  end

endmodule
