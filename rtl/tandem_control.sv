// Start-up, draining and fail-stop.
//
// Start-up checks the sizes, mounts the NVM and clears the table; requests wait meanwhile. After a
// fault they are let in again, drain or not, to be answered with SLVERR. A fault is final until
// reset, except that a format ends a refusal of the NVM, and start-up then goes on.
module tandem_control
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
#(
  parameter bit AutoStart = 1'b1
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        media_ready_i,  // the pin
  output control_t    control_o,

  // The registers
  input  run_orders_t orders_i,
  output run_status_t status_o,

  // Start-up
  input  logic        sizes_legal_i,
  output logic        mount_o,    // the NVM
  input  nvm_status_t nvm_i,
  output logic        clear_o,    // the table
  input  logic        cleared_i,  // the table, the caches and the monitors

  // The other stages
  input  logic        idle_i,        // all of them
  input  logic        table_error_i  // stops the core
);

  logic [3:0] settled_q;  // counts up to its top bit: the layout has followed the NVM's geometry
  logic [1:0] held_q;     // the tenants have been for so many cycles, which `commit` needs to stop
  logic       started_q, ready_q, failed_q, final_q, serve_core_q, serve_tenants_q, drained_q;
  logic       sized, checked, legal, faulty, rejecting;
  fault_e     fault, fault_q;

  assign sized   = settled_q[3] && !orders_i.resized;
  assign checked = started_q && sized;
  assign legal   = sizes_legal_i && nvm_i.mount.legal;
  assign faulty  = fault_q != FaultNone;

  // A request that is sent after a format has been ordered must wait for it.
  assign rejecting = final_q || (faulty && nvm_i.mount.refusal != FaultNone && !orders_i.format);

  assign status_o  = '{
    started: started_q, sized: sized, ready: ready_q, drained: drained_q, fault: fault_q
  };
  assign control_o = '{
    ready: ready_q, failed: failed_q, serve_tenants: serve_tenants_q, serve_core: serve_core_q,
    draining: orders_i.drain
  };

  always_comb begin
    if (checked && !legal) fault = FaultSizes;
    else if (table_error_i) fault = FaultTable;
    else fault = nvm_i.fault;
  end

  always_ff @(posedge clk_i) begin
    if (orders_i.start || (AutoStart && media_ready_i)) started_q <= 1'b1;
    if (orders_i.resized || !nvm_i.mount.sized) settled_q <= '0;
    else if (!settled_q[3]) settled_q <= settled_q + 1'b1;
    mount_o <= checked && legal && media_ready_i;
    clear_o <= nvm_i.mount.mounted;

    if (!final_q) begin
      final_q <= fault != FaultNone;
      fault_q <= fault != FaultNone ? fault : nvm_i.mount.refusal;
    end
    // It outlasts a refusal, for the sake of the lookups that were let in before the format.
    failed_q <= fault != FaultNone || faulty || (failed_q && !nvm_i.mount.mounted);

    ready_q         <= cleared_i && !failed_q && fault == FaultNone;
    serve_core_q    <= ready_q || faulty;
    serve_tenants_q <= (ready_q && !orders_i.drain) || rejecting;
    held_q          <= serve_tenants_q ? '0 : {held_q[0], 1'b1};
    drained_q       <= orders_i.drain && idle_i && nvm_i.idle &&
                       (faulty || (ready_q && held_q[1] && !serve_tenants_q));

    if (rst_i) begin
      {started_q, mount_o, clear_o, ready_q, final_q, failed_q}     <= '0;
      {serve_core_q, serve_tenants_q, drained_q, settled_q, held_q} <= '0;
      fault_q                                                       <= FaultNone;
    end
  end

  logic unused_fields;
  assign unused_fields = ^nvm_i;

endmodule
