// A balance never wraps: a tenant comes into credit only by an access to a promoted page or by its
// initial credit, and leaves it only by a charge or an access to a demoted page, all of them its
// own.
module accounts_proof
  import tandem_pkg::*;
  import tandem_heat_pkg::*;
(
  input logic       clk_i,
  input logic       wears_i,
  input logic [4:0] threshold_i,
  input logic       access_i,
  input mark_e      mark_i,
  input logic       write_i,
  input amount_t    lines_i,
  input logic       lasting_i,
  input logic       reused_i,
  input logic       charge_i,
  input logic [2:0] tenants_i  // the access's, the reuser and the debtor
);

  localparam int Lines = 8;  // the fewest, so the smallest range

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic       charged, own, reuses, lends, lent, was_q, running_q;
  logic [1:0] in_credit, earned_q, lost_q;
  logic [3:0] reuses_q;

  tandem_policy_accounts #(.NumPorts(2), .Lines(Lines)) dut (
    .clk_i, .clear_i(rst), .wears_i, .threshold_i, .access_i, .tenant_i(tenant_t'(tenants_i[0])),
    .mark_i, .write_i, .lines_i, .lasting_i, .reused_i,
    .reuser_i(tenant_t'(tenants_i[1])), .charge_i, .debtor_i(tenant_t'(tenants_i[2])),
    .charged_o(charged), .in_credit_o(in_credit)
  );

  assign own    = access_i && !tenants_i[0];
  assign lent   = int'(reuses_q) == Lines;
  assign reuses = reused_i && !tenants_i[1] && !lent;
  assign lends  = reuses && int'(reuses_q) == Lines - 1;

  always_ff @(posedge clk_i) begin
    earned_q  <= {earned_q[0] || lends, own && mark_i == MarkPromoted};
    lost_q    <= {lost_q[0], (own && mark_i >= MarkDemoted) || (charged && !tenants_i[2])};
    reuses_q  <= rst ? '0 : reuses_q + 4'(reuses);
    was_q     <= in_credit[0];
    running_q <= !rst;
    if (!rst) begin
      assert (int'(reuses_q) <= Lines && reuses_q == dut.gen_tenant[0].reuses_q);
      assert (running_q || in_credit == '0);
      assert (!running_q || was_q || !in_credit[0] || earned_q[1]);
      assert (!running_q || !was_q || in_credit[0] || lost_q[1]);
      cover (running_q && lent && was_q && !in_credit[0]);
      cover (!lent && in_credit[0]);
    end
  end

endmodule
