// The page-swap unit: finds hot and cold pages, decides how many to exchange, and exchanges them in
// the background. Software can have the candidates instead, and its swaps go ahead of the policy's.
module tandem_swap
  import tandem_pkg::*;
#(
  parameter  int NumPorts       = 2,
  parameter  int DataWidth      = 128,
  parameter  int PageBytes      = 4096,
  parameter  int MediaLineBytes = 256,
  parameter  int PageBits       = 14,
  parameter  int MaxSwaps       = 512,
  parameter  int CopyWindow     = 4,
  localparam int Probes         = 4
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  enable_i,  // low: no new swap starts
  input  logic                  failed_i,
  input  logic                  open_i,    // low: a running swap leaves the NVM alone
  output logic                  wanting_o,
  input  page_t                 dram_frames_i,
  input  policy_e               policy_i,
  input  swaps_t                top_i,
  input  write_shift_t          write_shift_i,
  input  logic                  wears_i,   // the NVM does

  input  order_t                order_i,
  output order_status_t         orders_o,
  input  logic [1:0]            ask_i,  // for a hot candidate, and a cold one
  output candidates_t           candidates_o,

  output logic                  busy_o,
  output logic                  swapped_o,
  output swaps_t                choice_o,
  output outlook_t              outlook_o,

  input  logic                  tick_i,
  input  logic                  epoch_i,
  input  logic                  measured_i,
  input  epoch_stats_t          stats_i,
  input  in_flight_t [1:0]      in_flight_i,
  input  logic [2*NumPorts-1:0] backlog_i,
  input  access_t               access_i,

  output swap_state_t           state_o,
  output logic [Probes-1:0]     probe_valid_o,
  output probe_t                probes_o[Probes],
  input  logic [Probes-1:0]     probe_done_i,
  input  probe_result_t         probe_result_i,

  output logic                  req_valid_o,
  input  logic                  req_ready_i,
  output logic                  req_nvm_o,
  output req_t                  req_o,
  input  logic                  rsp_valid_i,
  input  rsp_t                  rsp_i,
  input  logic [DataWidth-1:0]  rsp_data_i,
  input  logic                  ack_valid_i,
  input  ack_t                  ack_i,
  input  logic                  fetch_valid_i,
  input  fetch_t                fetch_i,
  output logic [DataWidth-1:0]  fetch_data_o
);

  logic   restart, hot_next, hot_done, hot_found, cold_next, cold_done, cold_found;
  key_t   hot;
  page_t  cold_page;
  total_t hot_count, hot_accesses, cold_count, cold_accesses;
  swaps_t wanted;

  logic       planning, lent, lent_restart, search, searching;
  logic [1:0] lent_next, lent_found;

  tandem_swap_lend u_lend (
    .clk_i, .rst_i, .tick_i, .allowed_i(policy_i == PolicyNone), .ask_i,
    .planning_i(planning || searching), .busy_o(candidates_o.busy), .found_o(lent_found),
    .lent_o(lent), .restart_o(lent_restart), .next_o(lent_next), .done_i({cold_done, hot_done}),
    .found_i({cold_found, hot_found})
  );

  assign candidates_o.hot  = lent_found[0] ? {1'b1, hot.page, hot_count} : '0;
  assign candidates_o.cold = lent_found[1] ? {1'b1, cold_page, cold_count} : '0;

  tandem_swap_hot #(.PageBits(PageBits), .Length(MaxSwaps)) u_hot (
    .clk_i, .rst_i, .write_shift_i, .access_i, .tick_i, .epoch_i,
    .restart_i(restart || lent_restart), .next_i(hot_next || lent_next[0]), .done_o(hot_done),
    .found_o(hot_found), .key_o(hot), .count_o(hot_count), .accesses_o(hot_accesses),
    .probe_valid_o(probe_valid_o[0]), .probe_o(probes_o[0]), .probe_done_i(probe_done_i[0]),
    .probe_result_i
  );

  tandem_swap_cold #(.PageBits(PageBits)) u_cold (
    .clk_i, .rst_i, .dram_frames_i, .write_shift_i, .recent_i(searching),
    .restart_i(restart || lent_restart || search), .next_i(cold_next || lent_next[1] || search),
    .wanted_i(planning ? wanted : '0), .hot_count_i(hot_count),
    .done_o(cold_done), .found_o(cold_found), .page_o(cold_page), .count_o(cold_count),
    .accesses_o(cold_accesses),
    .probe_valid_o(probe_valid_o[1]), .probe_o(probes_o[1]), .probe_done_i(probe_done_i[1]),
    .probe_result_i
  );

  logic         model_start, model_busy, model_ask, gain_valid;
  swaps_t       model_ask_swaps;
  epoch_count_t gain;

  tandem_swap_model #(.PageBytes(PageBytes)) u_model (
    .clk_i, .rst_i, .start_i(model_start), .stats_i, .busy_o(model_busy), .ask_o(model_ask),
    .ask_swaps_o(model_ask_swaps), .gain_valid_i(gain_valid), .gain_i(gain), .choice_o
  );

  logic  pair_valid, order_valid, engine_ready, refused, start;
  logic  promotion_valid;
  page_t pair_hot, pair_cold, order_a, order_b, promoted, demoted;

  assign start  = engine_ready && enable_i;
  assign busy_o = !engine_ready;

  tandem_swap_orders #(.PageBits(PageBits), .Depth(MaxSwaps)) u_orders (
    .clk_i, .rst_i, .order_i, .status_o(orders_o), .valid_o(order_valid), .start_i(start),
    .page_a_o(order_a), .page_b_o(order_b), .swapped_i(swapped_o), .refused_i(refused)
  );

  tandem_swap_plan #(.PageBits(PageBits), .MaxSwaps(MaxSwaps)) u_plan (
    .clk_i, .rst_i, .policy_i, .top_i, .tick_i, .measured_i,
    .wait_i(busy_o || lent || searching), .busy_o(planning), .restart_o(restart), .wanted_o(wanted),
    .hot_next_o(hot_next), .hot_done_i(hot_done), .hot_found_i(hot_found), .hot_page_i(hot.page),
    .hot_count_i(hot_count), .hot_accesses_i(hot_accesses),
    .cold_next_o(cold_next), .cold_done_i(cold_done), .cold_found_i(cold_found),
    .cold_page_i(cold_page), .cold_count_i(cold_count), .cold_accesses_i(cold_accesses),
    .model_start_o(model_start), .model_busy_i(model_busy), .model_ask_i(model_ask),
    .model_ask_swaps_i(model_ask_swaps), .gain_valid_o(gain_valid), .gain_o(gain),
    .model_choice_i(choice_o),
    .pair_valid_o(pair_valid), .pair_ready_i(start && !order_valid),
    .pair_hot_o(pair_hot), .pair_cold_o(pair_cold)
  );

  tandem_swap_adaptive #(
    .NumPorts(NumPorts), .PageBytes(PageBytes), .PageBits(PageBits)
  ) u_adaptive (
    .clk_i, .rst_i, .enable_i(policy_i == PolicyAdaptive), .wears_i, .write_shift_i, .in_flight_i,
    .backlog_i, .access_i, .outlook_o,
    .hand_free_i(!planning && !lent), .search_o(search), .searching_o(searching),
    .cold_done_i(cold_done), .cold_found_i(cold_found), .cold_page_i(cold_page),
    .cold_score_i(cold_count),
    .pair_valid_o(promotion_valid), .pair_ready_i(start && !order_valid && !pair_valid),
    .pair_hot_o(promoted), .pair_cold_o(demoted), .swapped_i(swapped_o), .refused_i(refused),
    .probe_valid_o(probe_valid_o[2]), .probe_o(probes_o[2]), .probe_done_i(probe_done_i[2])
  );

  progress_t locked, moved;
  logic      copied;

  tandem_swap_engine u_engine (
    .clk_i, .rst_i, .failed_i, .valid_i(start && (order_valid || pair_valid || promotion_valid)),
    .ready_o(engine_ready), .page_a_i(order_valid ? order_a : pair_valid ? pair_hot : promoted),
    .page_b_i(order_valid ? order_b : pair_valid ? pair_cold : demoted),
    .promotion_i(!order_valid && !pair_valid), .done_o(swapped_o), .refused_o(refused),
    .state_o, .locked_i(locked), .moved_i(moved), .copied_i(copied),
    .probe_valid_o(probe_valid_o[3]), .probe_o(probes_o[3]), .probe_done_i(probe_done_i[3]),
    .probe_result_i
  );

  tandem_swap_copy #(
    .DataWidth(DataWidth), .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes),
    .Window(CopyWindow)
  ) u_copy (
    .clk_i, .rst_i, .run_i(state_o.active), .failed_i, .open_i, .wanting_o,
    .frame_a_i(state_o.frame_a),
    .frame_b_i(state_o.frame_b), .locked_o(locked), .moved_o(moved), .done_o(copied),
    .req_valid_o, .req_ready_i, .req_nvm_o, .req_o, .rsp_valid_i, .rsp_i, .rsp_data_i,
    .ack_valid_i, .ack_i, .fetch_valid_i, .fetch_i, .fetch_data_o
  );

  logic unused_space;
  assign unused_space = ^hot.space;

endmodule
