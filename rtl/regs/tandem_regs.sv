// Connects the generated register block to the core, and keeps the state behind its commands.
module tandem_regs
  import tandem_pkg::*;
#(
  parameter int    NumPorts        = 2,
  parameter int    DataWidth       = 128,
  parameter int    PageBytes       = 4096,
  parameter int    MediaLineBytes  = 256,
  parameter int    PageBits        = 15,
  parameter int    Outstanding     = 8,
  parameter int    MaxSwaps        = 512,
  parameter int    EpochCycles     = 300_000,
  parameter page_t DramPages       = 4096,
  parameter page_t NvmPages        = 12288,
  parameter page_t PersistentPages = 0,
  parameter bit    HasEmulator     = 1'b0
) (
  input  logic          clk_i,
  input  logic          rst_i,
  output logic          irq_o,

  input  logic [15:0]   s_axil_awaddr,
  input  logic [2:0]    s_axil_awprot,
  input  logic          s_axil_awvalid,
  output logic          s_axil_awready,
  input  logic [31:0]   s_axil_wdata,
  input  logic [3:0]    s_axil_wstrb,
  input  logic          s_axil_wvalid,
  output logic          s_axil_wready,
  output logic [1:0]    s_axil_bresp,
  output logic          s_axil_bvalid,
  input  logic          s_axil_bready,
  input  logic [15:0]   s_axil_araddr,
  input  logic [2:0]    s_axil_arprot,
  input  logic          s_axil_arvalid,
  output logic          s_axil_arready,
  output logic [31:0]   s_axil_rdata,
  output logic [1:0]    s_axil_rresp,
  output logic          s_axil_rvalid,
  input  logic          s_axil_rready,

  output page_t         dram_pages_o,
  output page_t         nvm_pages_o,
  output page_t         persistent_pages_o,
  input  page_t         volatile_pages_i,
  input  page_t         dram_frames_i,
  output nvm_timing_t   timing_o,

  output logic          start_o,
  output logic          drain_o,
  input  logic          frozen_i,
  input  logic          ready_i,
  input  logic          drained_i,
  input  fault_e        fault_i,

  output policy_e       policy_o,
  output swaps_t        top_o,
  output epoch_cycles_t epoch_cycles_o,
  output logic          end_epoch_o,
  input  logic          measured_i,
  input  epoch_stats_t  stats_i,
  input  swaps_t        choice_i,
  input  logic          swapping_i,

  output logic          order_valid_o,
  output page_t         order_a_o,
  output page_t         order_b_o,
  input  logic          order_done_i,
  input  logic          order_refused_i,

  output logic          query_valid_o,
  output probe_t        query_o,
  input  logic          query_done_i,
  input  probe_result_t query_result_i,

  // Events to count
  input  logic          tick_i,
  input  commit_t       commit_i,
  input  logic          swapped_i,
  input  logic          fill_i,
  input  logic          retry_i,
  input  logic          cell_write_i
);

  tandem_regblock_pkg::tandem__in_t  hw;
  tandem_regblock_pkg::tandem__out_t sw;

  tandem_regblock u_block (.clk(clk_i), .rst(rst_i), .hwif_in(hw), .hwif_out(sw), .*);

  assign hw.features.ports.next           = 4'(NumPorts);
  assign hw.features.word_bits.next       = 4'($clog2(DataWidth / 8));
  assign hw.features.media_line_bits.next = 4'($clog2(MediaLineBytes));
  assign hw.features.page_bits.next       = 5'($clog2(PageBytes));
  assign hw.features.outstanding.next     = 7'(Outstanding);
  assign hw.features.swap.next            = 1'b1;
  assign hw.features.emulator.next        = HasEmulator;
  assign hw.limits.swaps.next             = 16'(MaxSwaps);

  assign hw.dram_pages_reset                = DramPages;
  assign hw.nvm_pages_reset                 = NvmPages;
  assign hw.persistent_pages_reset          = PersistentPages;
  assign hw.sizes_frozen                    = frozen_i;
  assign hw.size.volatile_window.pages.next = volatile_pages_i;
  assign hw.size.dram_frames.pages.next     = dram_frames_i;

  assign dram_pages_o       = sw.size.dram.pages.value;
  assign nvm_pages_o        = sw.size.nvm.pages.value;
  assign persistent_pages_o = sw.size.persistent.pages.value;
  assign start_o            = sw.command.start.value;
  assign drain_o            = sw.control.drain.value;
  assign policy_o           = policy_e'(sw.policy.kind.value);
  assign top_o              = sw.policy.top.value;
  assign epoch_cycles_o     = sw.epoch.length.cycles.value;
  assign end_epoch_o        = sw.command.end_epoch.value;

  assign timing_o = '{
    bank_bits:       sw.emulator.banks.bits.value,
    open_cycles:     sw.emulator.open.cycles.value,
    write_cycles:    sw.emulator.write.cycles.value,
    link_cycles:     sw.emulator.link.cycles.value,
    read_line_cost:  sw.emulator.read_line.cost.value,
    write_line_cost: sw.emulator.write_line.cost.value
  };

  assign hw.epoch_cycles_reset          = 24'(EpochCycles);
  assign hw.epoch.elapsed.cycles.next   = stats_i.cycles;
  assign hw.epoch.dram_lines.lines.next = stats_i.dram.lines;
  assign hw.epoch.nvm_lines.lines.next  = stats_i.nvm.lines;
  assign hw.epoch.dram_time.mean.next   = stats_i.dram.mean_time;
  assign hw.epoch.nvm_time.mean.next    = stats_i.nvm.mean_time;
  assign hw.epoch.choice.swaps.next     = choice_i;

  // The core carries only PageBits of a page number. All ones is past the end of either window.
  function automatic page_t clamped(page_t page);
    return page_t'(PageBits'(|(page >> PageBits) ? '1 : page));
  endfunction

  probe_result_t answer_q;
  logic          order_refused_q, failed_q, drained_q;

  assign order_a_o = clamped(sw.order.page_a.page.value);
  assign order_b_o = clamped(sw.order.page_b.page.value);
  assign query_o   = '{
    op:    ProbePeek,
    key:   '{
      space: sw.query.page.persistent.value ? SpacePersistent : SpaceVolatile,
      page:  clamped(sw.query.page.page.value)
    },
    frame: '0
  };

  logic order_busy, query_busy;
  assign order_busy = order_valid_o || sw.command.swap.value;
  assign query_busy = query_valid_o || sw.command.query.value;

  assign hw.order_running          = order_busy;
  assign hw.query_running          = query_busy;
  assign hw.query.frame.index.next = answer_q.frame.index;
  assign hw.query.frame.nvm.next   = answer_q.frame.nvm;
  assign hw.query.now.reads.next   = answer_q.now.reads;
  assign hw.query.now.writes.next  = answer_q.now.writes;
  assign hw.query.last.reads.next  = answer_q.last.reads;
  assign hw.query.last.writes.next = answer_q.last.writes;

  assign hw.status.ready.next         = ready_i;
  assign hw.status.started.next       = frozen_i;
  assign hw.status.drained.next       = drained_i;
  assign hw.status.swapping.next      = swapping_i;
  assign hw.status.order_busy.next    = order_busy;
  assign hw.status.order_refused.next = order_refused_q;
  assign hw.status.query_busy.next    = query_busy;
  assign hw.status.query_refused.next = answer_q.error;
  assign hw.status.fault.next         = fault_i;

  assign hw.irq_status.fault.next   = fault_i != FaultNone && !failed_q;
  assign hw.irq_status.epoch.next   = measured_i;
  assign hw.irq_status.order.next   = order_done_i;
  assign hw.irq_status.drained.next = drained_i && !drained_q;

  always_ff @(posedge clk_i) begin
    order_valid_o <= order_busy && !order_done_i;
    query_valid_o <= query_busy && !query_done_i;
    if (order_done_i) order_refused_q <= order_refused_i;
    if (query_done_i) answer_q <= query_result_i;
    if (rst_i || (query_done_i && query_result_i.error)) begin
      {answer_q.frame, answer_q.last, answer_q.now} <= '0;
    end
    failed_q  <= fault_i != FaultNone;
    drained_q <= drained_i;
    irq_o     <= sw.irq_status.intr;
    if (rst_i) {order_valid_o, query_valid_o, order_refused_q, answer_q.error, irq_o} <= '0;
  end

  lines_t lines[2][2];  // by tier (DRAM, NVM) and kind (read, write)
  always_comb begin
    lines = '{default: '0};
    if (commit_i.valid) lines[commit_i.nvm][commit_i.write] = commit_i.lines;
  end

  logic snapshot;
  assign snapshot = sw.command.snapshot.value;

  tandem_regs_counter u_cycles (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(ready_i),
    .low_o(hw.counters.cycles.low.value.next), .high_o(hw.counters.cycles.high.value.next)
  );
  tandem_regs_counter u_epochs (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(tick_i),
    .low_o(hw.counters.epochs.low.value.next), .high_o(hw.counters.epochs.high.value.next)
  );
  tandem_regs_counter #(.StepBits($bits(lines_t))) u_dram_reads (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(lines[0][0]),
    .low_o(hw.counters.dram_reads.low.value.next), .high_o(hw.counters.dram_reads.high.value.next)
  );
  tandem_regs_counter #(.StepBits($bits(lines_t))) u_dram_writes (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(lines[0][1]),
    .low_o(hw.counters.dram_writes.low.value.next), .high_o(hw.counters.dram_writes.high.value.next)
  );
  tandem_regs_counter #(.StepBits($bits(lines_t))) u_nvm_reads (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(lines[1][0]),
    .low_o(hw.counters.nvm_reads.low.value.next), .high_o(hw.counters.nvm_reads.high.value.next)
  );
  tandem_regs_counter #(.StepBits($bits(lines_t))) u_nvm_writes (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(lines[1][1]),
    .low_o(hw.counters.nvm_writes.low.value.next), .high_o(hw.counters.nvm_writes.high.value.next)
  );
  tandem_regs_counter u_swaps (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(swapped_i),
    .low_o(hw.counters.swaps.low.value.next), .high_o(hw.counters.swaps.high.value.next)
  );
  tandem_regs_counter u_table_misses (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(fill_i),
    .low_o(hw.counters.table_misses.low.value.next),
    .high_o(hw.counters.table_misses.high.value.next)
  );
  tandem_regs_counter u_retries (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(retry_i),
    .low_o(hw.counters.retries.low.value.next), .high_o(hw.counters.retries.high.value.next)
  );
  tandem_regs_counter u_cell_writes (
    .clk_i, .rst_i, .snapshot_i(snapshot), .step_i(cell_write_i),
    .low_o(hw.counters.cell_writes.low.value.next), .high_o(hw.counters.cell_writes.high.value.next)
  );

endmodule
