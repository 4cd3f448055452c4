// One tenant's settings: the writable registers of `tenants.tenant[n]` in tandem.rdl. They are not
// in the generated block, so that a build pays only for the tenants that it has.
module tandem_qos_settings
  import tandem_pkg::*;
  import tandem_qos_pkg::*;
  import tandem_regrules_pkg::*;
#(
  parameter int PageBits = 14,
  parameter bit HasRange = 1'b1
) (
  input  logic        clk_i,
  input  logic        rst_i,

  // A register access
  input  logic        write_i,
  input  logic [5:0]  offset_i,
  input  logic [31:0] data_i,
  input  logic [3:0]  strobes_i,  // they cover each field whole or not at all
  output logic [31:0] data_o,

  // The settings
  output regulation_t regulation_o,
  output weight_t     weight_o,
  output range_t      range_o
);

  typedef logic [PageBits-1:0] pages_t;

  logic        limited_q, write_limited_q, paused_q, pausing_q, confined_q;
  budget_t     budgets_q[2];
  logic [23:0] pause_q;
  pages_t      bounds_q[4], bound;

  // The core carries only PageBits of a page number. All ones is past the end of either window.
  assign bound = |(data_i >> PageBits) ? '1 : pages_t'(data_i);

  assign regulation_o = '{
    limited: limited_q, write_limited: write_limited_q, paused: pausing_q,
    budget: budgets_q[0], write_budget: budgets_q[1]
  };
  assign range_o = '{
    confined: HasRange && confined_q,
    first:    {page_t'(bounds_q[2]), page_t'(bounds_q[0])},
    beyond:   {page_t'(bounds_q[3]), page_t'(bounds_q[1])}
  };

  localparam int BudgetsAt[2] = '{TenantBudget, TenantWriteBudget};
  localparam int BoundsAt[4]  = '{
    TenantVolatileFirst, TenantVolatileBeyond, TenantPersistentFirst, TenantPersistentBeyond
  };

  always_comb begin
    data_o = '0;
    if (int'(offset_i) == TenantControl) data_o |= 32'({paused_q, write_limited_q, limited_q});
    if (int'(offset_i) == TenantPause) data_o |= 32'(pause_q);
    if (int'(offset_i) == TenantWeight) data_o |= 32'(weight_o);
    if (int'(offset_i) == TenantConfined) data_o |= 32'(range_o.confined);
    for (int n = 0; n < 2; n++) if (int'(offset_i) == BudgetsAt[n]) data_o |= budgets_q[n];
    for (int n = 0; n < 4; n++) begin
      if (HasRange && int'(offset_i) == BoundsAt[n]) data_o |= 32'(bounds_q[n]);
    end
  end

  always_ff @(posedge clk_i) begin
    if (pause_q != 0) pause_q <= pause_q - 1'b1;
    pausing_q <= paused_q || pause_q != 0;

    if (write_i && strobes_i[0]) begin
      if (int'(offset_i) == TenantControl) {paused_q, write_limited_q, limited_q} <= data_i[2:0];
      if (int'(offset_i) == TenantPause) pause_q <= data_i[23:0];
      if (int'(offset_i) == TenantWeight) weight_o <= weight_t'(data_i);
      if (int'(offset_i) == TenantConfined) confined_q <= data_i[0];
      for (int n = 0; n < 4; n++) if (int'(offset_i) == BoundsAt[n]) bounds_q[n] <= bound;
    end
    for (int n = 0; n < 2; n++) begin
      if (write_i && int'(offset_i) == BudgetsAt[n]) begin
        if (strobes_i[0]) budgets_q[n].rate  <= data_i[23:0];
        if (strobes_i[3]) budgets_q[n].burst <= data_i[31:24];
      end
    end

    if (rst_i) begin
      {limited_q, write_limited_q, paused_q, pausing_q, confined_q, pause_q} <= '0;
      budgets_q <= '{default: budget_t'{burst: 8, rate: 0}};
      bounds_q  <= '{default: '0};
      weight_o  <= 1;
    end
  end

  logic unused_strobes;
  assign unused_strobes = ^strobes_i;

endmodule
