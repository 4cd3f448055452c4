// The counters that software reads, and the events that each of them counts.
module tandem_regs_counters
  import tandem_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_regblock_pkg::*;
(
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  snapshot_i,
  output tandem__counters__in_t counters_o,

  // The events
  input  logic                  ready_i,
  input  logic                  tick_i,
  input  commit_t               commit_i,
  input  logic                  swapped_i,
  input  setbacks_t             setbacks_i,
  input  logic                  cell_write_i
);

  lines_t lines[2][2];  // by tier (DRAM, NVM) and kind (read, write)
  always_comb begin
    lines = '{default: '0};
    if (commit_i.queued) lines[commit_i.access.nvm][commit_i.access.write] = commit_i.access.lines;
  end

  tandem_regs_counter u_cycles (
    .clk_i, .rst_i, .snapshot_i, .step_i(ready_i),
    .low_o(counters_o.cycles.low.value.next), .high_o(counters_o.cycles.high.value.next)
  );
  tandem_regs_counter u_epochs (
    .clk_i, .rst_i, .snapshot_i, .step_i(tick_i),
    .low_o(counters_o.epochs.low.value.next), .high_o(counters_o.epochs.high.value.next)
  );
  tandem_regs_counter #(.StepBits($bits(lines_t))) u_dram_reads (
    .clk_i, .rst_i, .snapshot_i, .step_i(lines[0][0]),
    .low_o(counters_o.dram_reads.low.value.next), .high_o(counters_o.dram_reads.high.value.next)
  );
  tandem_regs_counter #(.StepBits($bits(lines_t))) u_dram_writes (
    .clk_i, .rst_i, .snapshot_i, .step_i(lines[0][1]),
    .low_o(counters_o.dram_writes.low.value.next), .high_o(counters_o.dram_writes.high.value.next)
  );
  tandem_regs_counter #(.StepBits($bits(lines_t))) u_nvm_reads (
    .clk_i, .rst_i, .snapshot_i, .step_i(lines[1][0]),
    .low_o(counters_o.nvm_reads.low.value.next), .high_o(counters_o.nvm_reads.high.value.next)
  );
  tandem_regs_counter #(.StepBits($bits(lines_t))) u_nvm_writes (
    .clk_i, .rst_i, .snapshot_i, .step_i(lines[1][1]),
    .low_o(counters_o.nvm_writes.low.value.next), .high_o(counters_o.nvm_writes.high.value.next)
  );
  tandem_regs_counter u_swaps (
    .clk_i, .rst_i, .snapshot_i, .step_i(swapped_i),
    .low_o(counters_o.swaps.low.value.next), .high_o(counters_o.swaps.high.value.next)
  );
  tandem_regs_counter u_table_misses (
    .clk_i, .rst_i, .snapshot_i, .step_i(setbacks_i.missed),
    .low_o(counters_o.table_misses.low.value.next),
    .high_o(counters_o.table_misses.high.value.next)
  );
  tandem_regs_counter u_retries (
    .clk_i, .rst_i, .snapshot_i, .step_i(setbacks_i.retried),
    .low_o(counters_o.retries.low.value.next), .high_o(counters_o.retries.high.value.next)
  );
  tandem_regs_counter u_cell_writes (
    .clk_i, .rst_i, .snapshot_i, .step_i(cell_write_i),
    .low_o(counters_o.cell_writes.low.value.next), .high_o(counters_o.cell_writes.high.value.next)
  );

  logic unused_fields;
  assign unused_fields = ^commit_i;

endmodule
