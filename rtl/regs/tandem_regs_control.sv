// Start-up, draining and fail-stop.
//
// Requests wait until the table is cleared. A fault is final until reset: requests are let in
// again, drain or not, to be answered with SLVERR.
module tandem_regs_control
  import tandem_pkg::*;
#(
  parameter bit AutoStart = 1'b1
) (
  input  logic   clk_i,
  input  logic   rst_i,

  input  logic   media_ready_i,
  input  logic   start_i,
  output logic   frozen_o,
  input  logic   sizes_legal_i,
  output logic   clear_o,
  input  logic   cleared_i,
  output logic   ready_o,

  input  logic   drain_i,
  input  logic   idle_i,
  output logic   drained_o,
  output logic   serve_probes_o,
  output logic   serve_tenants_o,

  input  logic   table_error_i,
  input  logic   copy_error_i,
  output logic   failed_o,
  output fault_e fault_o
);

  logic [3:0] settled_q;  // counts up to its top bit: the layout has followed the frozen sizes
  logic       checked;
  fault_e     fault;

  assign checked = settled_q[3];

  always_comb begin
    if (checked && !sizes_legal_i) fault = FaultSizes;
    else if (table_error_i) fault = FaultTable;
    else if (copy_error_i) fault = FaultCopy;
    else fault = FaultNone;
  end

  always_ff @(posedge clk_i) begin
    if (start_i || (AutoStart && media_ready_i)) frozen_o <= 1'b1;
    if (frozen_o && !checked) settled_q <= settled_q + 1'b1;
    clear_o <= checked && sizes_legal_i && media_ready_i;

    if (!failed_o) begin
      failed_o <= fault != FaultNone;
      fault_o  <= fault;
    end

    ready_o         <= cleared_i && !failed_o && fault == FaultNone;
    serve_probes_o  <= ready_o || failed_o;
    serve_tenants_o <= (ready_o && !drain_i) || failed_o;
    drained_o       <= drain_i && (!serve_tenants_o || failed_o) && idle_i;

    if (rst_i) begin
      {frozen_o, clear_o, ready_o, failed_o}       <= '0;
      {serve_probes_o, serve_tenants_o, drained_o} <= '0;
      settled_q                                    <= '0;
      fault_o                                      <= FaultNone;
    end
  end

endmodule
