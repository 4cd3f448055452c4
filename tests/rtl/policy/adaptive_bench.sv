// The policy `adaptive` with its structs taken apart into pins, for adaptive_cases.py.
module adaptive_bench
  import tandem_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_heat_pkg::*;
  import tandem_mover_pkg::*;
  import tandem_policy_pkg::*;
#(
  parameter int PageBytes = 1024
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             enable_i,
  input  write_shift_t     write_shift_i,
  output outlook_t         outlook_o,

  // An access, which commits and is counted in the same cycle
  input  logic             valid_i,
  input  access_t          access_i,
  input  mark_e            mark_i,
  input  counts_t          last_i,
  input  counts_t          now_i,
  input  shift_t           sampled_i,
  input  in_flight_t [1:0] in_flight_i,

  // The clock hand
  input  logic             hand_free_i,
  output logic             searching_o,
  output logic             in_nvm_o,
  output logic             vacant_o,
  input  logic             cold_done_i,
  input  page_t            cold_page_i,
  input  total_t           cold_score_i,

  // The mover
  output logic             pair_valid_o,
  output move_e            pair_kind_o,
  output page_t            pair_up_o,
  output page_t            pair_down_o,
  input  logic             pair_ready_i,
  input  logic             swapped_i,
  input  logic             refused_i,

  // The marks
  output logic             probe_valid_o,
  output page_t            probe_page_o,
  output mark_e            probe_mark_o,
  input  logic             probe_done_i
);

  function automatic cfg_t configuration();
    configuration           = DefaultCfg;
    configuration.PageBytes = PageBytes;
  endfunction

  swap_order_t swap;
  probe_t      probe;
  logic        unused_search, unused_fields;

  assign {pair_valid_o, pair_up_o, pair_down_o}  = {swap.valid, swap.page_a, swap.page_b};
  assign {probe_valid_o, probe_page_o}           = {probe.valid, probe.key.page};
  assign probe_mark_o  = probe.op == ProbePromoted ? MarkPromoted : MarkDemoted;
  assign pair_kind_o   = swap.kind;
  assign unused_fields = ^{swap, probe};

  tandem_policy_adaptive #(.Cfg(configuration())) dut (
    .clk_i, .rst_i, .enable_i, .write_shift_i, .outlook_o, .in_flight_i, .sampled_i,
    .commit_i('{valid: valid_i, queued: valid_i, access: access_i}),
    .counted_i('{
      valid: valid_i, access: access_i, amount: amount_t'(access_i.lines), known: 1'b1, epoch: 1'b0,
      mark: mark_i, last: last_i, now: now_i
    }),
    .hand_free_i, .search_o(unused_search), .searching_o, .in_nvm_o, .vacant_o,
    .cold_i('{
      done: cold_done_i, found: 1'b1, key: {SpaceVolatile, cold_page_i}, count: cold_score_i,
      accesses: '0
    }),
    .swap_o(swap), .start_i(pair_ready_i),
    .swap_i('{ready: pair_ready_i, swapped: swapped_i, refused: refused_i}),
    .mark_o(probe), .marked_i(probe_done_i)
  );

endmodule
