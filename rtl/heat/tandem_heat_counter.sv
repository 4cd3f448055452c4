// Counts each page's reads and writes, in a cache and a table of its own. It only wires:
//
//   commits ─► backlog ─► tags ─► steps ─► records ─► counted
//                          │ fetch            ▲ │ victims
//                          └──────► table ────┘ ▼
//
// Counts are exact while it keeps up. Beyond that it samples the accesses that miss its cache, so
// the pages that stay in it, which are the hot ones, are still counted exactly.
//
// Latency: 13 cycles from a commit, if nothing waits. Throughput: one access a cycle.
module tandem_heat_counter
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  layout_t                    layout_i,
  input  logic                       exact_i,    // never sample
  input  logic                       dram_busy_i,  // DRAM has a queue
  output logic                       cleared_o,
  output logic                       idle_o,
  output sampling_t                  sampling_o,

  // The accesses
  input  commit_t                    commit_i,
  output room_t                      room_o,
  output room_t                      write_room_o,  // for a write to the NVM
  output counted_t                   counted_o,

  // The end of an epoch among the commits, and then among the counts
  input  logic                       tick_i,
  output logic                       tick_o,
  output logic                       epoch_o,  // the stamp's lowest bit, which changes after that

  // Once a barrier has passed, a probe sees every access that committed before it
  input  logic                       barrier_i,
  output logic                       passed_o,

  // A probe, which holds until it is taken. Its `op` holds until it is answered.
  input  probe_t                     probe_i,
  output logic                       probe_taken_o,
  output logic                       probed_o,
  output history_t                   history_o,

  // Its requests, and the fabric
  output logic                       req_valid_o,
  input  logic                       req_ready_i,
  output req_t                       req_o,
  input  bus_t                       bus_i,
  input  logic [Cfg.DataWidth-1:0]   rsp_data_i,
  output logic [Cfg.DataWidth-1:0]   fetch_data_o,
  output logic [Cfg.DataWidth/8-1:0] fetch_strb_o
);

  localparam int Depth    = 512;  // of the backlog and of the steps: a block RAM each
  localparam int Misses   = heat_misses(Cfg);
  localparam int StepBits = $bits(step_t) - $bits(page_t) + Cfg.PageBits;

  item_t  item;
  step_t  step;
  key_t   victim;
  shift_t shift;
  logic   backlog_idle, is_long, read, item_valid, used, rewind, chosen, sampled, left_out;
  logic   can_fetch, fetch, push, room_q;

  tandem_heat_backlog #(.PageBits(Cfg.PageBits), .Depth(Depth)) u_backlog (
    .clk_i, .rst_i, .idle_o(backlog_idle), .long_o(is_long), .commit_i, .tick_i, .barrier_i,
    .room_o, .write_room_o, .read_i(read), .valid_o(item_valid), .item_o(item), .used_i(used),
    .used_write_i(used && step.item.accessed && step.item.access.nvm && step.item.access.write),
    .rewind_i(rewind)
  );

  // A new working set may fill the cache once before it counts as an overload.
  tandem_heat_sampler #(.Allowance(Cfg.HeatEntries > 256 ? Cfg.HeatEntries : 256)) u_sampler (
    .clk_i, .rst_i, .exact_i, .busy_i(dram_busy_i), .long_i(is_long), .chosen_o(chosen),
    .shift_o(shift), .used_i(used), .fetched_i(sampled), .left_out_i(left_out), .tick_i(tick_o),
    .status_o(sampling_o)
  );

  tandem_heat_tags #(.Cfg(Cfg)) u_tags (
    .clk_i, .rst_i, .cleared_o, .read_o(read), .valid_i(item_valid), .item_i(item), .used_o(used),
    .rewind_o(rewind), .probe_i, .probe_taken_o, .chosen_i(chosen), .shift_i(shift),
    .sampled_o(sampled), .left_out_o(left_out), .can_fetch_i(can_fetch), .fetch_o(fetch),
    .victim_o(victim), .room_i(room_q), .push_o(push), .step_o(step)
  );

  logic [StepBits-1:0]    queued;
  logic [$clog2(Depth):0] steps;
  logic                   step_valid, step_ready, unused_full;

  tandem_deep_fifo #(.Width(StepBits), .Depth(Depth)) u_steps (
    .clk_i, .rst_i, .clear_i(1'b0), .push_i(push), .data_i(StepBits'(step)), .full_o(unused_full),
    .level_o(steps), .valid_o(step_valid), .ready_i(step_ready), .data_o(queued)
  );

  always_ff @(posedge clk_i) begin
    room_q   <= int'(steps) < Depth - 4;
    passed_o <= used && step.item.barrier && !rst_i;
  end

  logic [Misses-1:0]         arrived;
  logic [$clog2(Misses)-1:0] fill_tag, evict_tag;
  history_t                  fill;
  logic                      records_idle, table_idle, released, can_evict, evict, evicted;

  tandem_heat_records #(
    .Entries(Cfg.HeatEntries), .StampBits(Cfg.StampBits), .Misses(Misses)
  ) u_records (
    .clk_i, .rst_i, .idle_o(records_idle), .valid_i(step_valid), .ready_o(step_ready),
    .step_i(step_t'(queued)), .probe_op_i(probe_i.op), .arrived_i(arrived), .fill_tag_o(fill_tag),
    .fill_i(fill), .release_o(released), .can_evict_i(can_evict), .evict_o(evict),
    .evict_tag_o(evict_tag), .counted_o, .probed_o, .evicted_o(evicted), .history_o, .tick_o,
    .epoch_o
  );

  tandem_heat_table #(.Cfg(Cfg)) u_table (
    .clk_i, .rst_i, .layout_i, .idle_o(table_idle), .key_i(key_of(step.item.access)),
    .can_fetch_o(can_fetch), .fetch_i(fetch), .victim_i(victim), .arrived_o(arrived),
    .fill_tag_i(fill_tag), .fill_o(fill), .release_i(released), .can_evict_o(can_evict),
    .evict_i(evict), .evict_tag_i(evict_tag), .evicted_i(evicted), .evicted_history_i(history_o),
    .req_valid_o, .req_ready_i, .req_o, .bus_i, .rsp_data_i, .fetch_data_o, .fetch_strb_o
  );

  // The end of an epoch alone is no work, so it does not disturb a drain.
  logic counting_q;

  assign idle_o = !counting_q && table_idle;

  always_ff @(posedge clk_i) begin
    if (backlog_idle && steps == 0 && records_idle) counting_q <= 1'b0;
    if (commit_i.valid) counting_q <= 1'b1;
    if (rst_i) counting_q <= 1'b0;
  end

endmodule
