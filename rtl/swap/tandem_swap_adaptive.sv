// The policy `adaptive`: promotes a page at the access that shows it to be worth a swap.
//
// A page's score is its count in this epoch and the last. One victim, from the clock hand, is kept
// ready. An NVM page changes places with it once its score reaches the threshold that the tiers'
// times give, plus twice the victim's score. Both are then marked, for the tenants' accounts.
//
// A tenant that is not in credit gets a trial now and then instead: the pages are marked, and it is
// charged, but nothing moves. So it earns its credit, or fails to, without slowing or wearing the
// NVM. Marks come only after the time of a swap, so that the rest of a burst earns nothing.
module tandem_swap_adaptive
  import tandem_pkg::*;
#(
  parameter int NumPorts  = 2,
  parameter int PageBytes = 4096,
  parameter int PageBits  = 14
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  enable_i,
  input  logic                  wears_i,
  input  write_shift_t          write_shift_i,
  input  in_flight_t [1:0]      in_flight_i,
  input  logic [2*NumPorts-1:0] backlog_i,
  input  access_t               access_i,
  output outlook_t              outlook_o,

  input  logic                  hand_free_i,
  output logic                  search_o,
  output logic                  searching_o,
  input  logic                  cold_done_i,
  input  logic                  cold_found_i,
  input  page_t                 cold_page_i,
  input  total_t                cold_score_i,

  output logic                  pair_valid_o,
  input  logic                  pair_ready_i,
  output page_t                 pair_hot_o,
  output page_t                 pair_cold_o,
  input  logic                  swapped_i,
  input  logic                  refused_i,

  output logic                  probe_valid_o,
  output probe_t                probe_o,
  input  logic                  probe_done_i
);

  localparam int Lines         = PageBytes / LineBytes;
  localparam int ThresholdBits = $clog2(4 * Lines);

  // A trial lasts about as long as a swap. The next waits four times that long, and the search for
  // a better victim sixteen times, because each takes the table from the tenants.
  localparam int TrialBits = $clog2(32 * Lines);

  typedef logic [PageBits-1:0] name_t;

  typedef struct packed {
    logic      valid;
    logic      promotable;
    standing_e standing;
    tenant_t   tenant;
    name_t     page;
  } stage_t;

  typedef enum logic [2:0] {Watch, Offer, Swap, Trial, MarkHot, MarkCold, Charge} state_e;

  state_e                   state_q;
  stage_t                   counted_q, scored_q, judged_q;
  total_t                   now_q, last_q, score_q, victim_score_q;
  logic [$bits(total_t):0]  score;
  logic [$bits(total_t)+1:0] bar_q;
  logic [ThresholdBits-1:0] threshold;
  logic [NumPorts-1:0]      in_credit;
  logic [TrialBits+4:0]     rested_q;
  name_t                    hot_q, cold_q;
  tenant_t                  tenant_q;
  logic worthwhile, charged, reused_q, is_victim_q, warm_q, beats_victim_q;
  logic has_victim_q, wants_victim_q;

  // The table is in DRAM, and gets slower as that gets busier, so its backlog counts as DRAM's.
  in_flight_t [1:0] waiting_q;
  in_flight_t       backlog_q;

  always_ff @(posedge clk_i) begin
    backlog_q <= in_flight_t'($countones(backlog_i));
    waiting_q <= {in_flight_i[1], in_flight_i[0] + backlog_q};
    if (rst_i) {backlog_q, waiting_q} <= '0;
  end

  tandem_swap_threshold #(.Lines(Lines)) u_threshold (
    .clk_i, .rst_i, .in_flight_i(waiting_q), .request_i(access_i.valid),
    .nvm_i(access_i.nvm), .write_i(access_i.write), .worthwhile_o(worthwhile),
    .threshold_o(threshold)
  );

  // A page in use from one epoch to the next is likely to stay so for longer than its mark lasts.
  // That is worth a swap only while the NVM has time to spare.
  logic lasting;
  assign lasting = access_i.last != '0 && waiting_q[1] < 6;

  tandem_swap_accounts #(.NumPorts(NumPorts), .Lines(Lines)) u_accounts (
    .clk_i, .clear_i(rst_i || !enable_i), .wears_i, .threshold_i(threshold),
    .access_i(access_i.valid), .tenant_i(access_i.tenant), .standing_i(access_i.standing),
    .write_i(access_i.write), .lines_i(access_i.lines), .reused_i(reused_q),
    .reuser_i(judged_q.tenant), .lasting_i(lasting), .charge_i(state_q == Charge),
    .debtor_i(tenant_q), .charged_o(charged), .in_credit_o(in_credit)
  );

  assign outlook_o = '{
    threshold: enable_i && worthwhile ? 16'(threshold) : '0, in_credit: MaxPorts'(in_credit)
  };

  // Judging: three stages, one access a cycle.
  assign score = {1'b0, now_q} + {1'b0, last_q};

  always_ff @(posedge clk_i) begin
    if (access_i.valid) begin
      counted_q <= '{
        valid: 1'b1, promotable: access_i.nvm && access_i.standing != StandingPinned,
        standing: access_i.standing, tenant: access_i.tenant, page: name_t'(access_i.page)
      };
      now_q     <= total(access_i.counts, write_shift_i);
      last_q    <= total(access_i.last, write_shift_i);
    end
    counted_q.valid <= access_i.valid && !access_i.persistent;

    scored_q    <= counted_q;
    score_q     <= score[$bits(total_t)] ? '1 : total_t'(score);
    is_victim_q <= counted_q.valid && counted_q.page == name_t'(cold_page_i);

    judged_q       <= scored_q;
    reused_q       <= scored_q.valid && score_q > total_t'(Lines);
    warm_q         <= scored_q.valid && scored_q.promotable && worthwhile && enable_i &&
                      score_q >= total_t'(threshold);
    beats_victim_q <= $bits(bar_q)'(score_q) >= bar_q;

    if (is_victim_q) victim_score_q <= score_q;
    if (searching_o) victim_score_q <= cold_score_i;
    bar_q <= $bits(bar_q)'(threshold) + $bits(bar_q)'({victim_score_q, 1'b0});

    if (rst_i) {counted_q.valid, scored_q.valid, warm_q, reused_q} <= '0;
  end

  // Acting
  logic [1:0] arriving_q;  // a new victim's score is on its way to `beats_victim_q`
  logic       considered, chosen, may_try, may_search, funded;

  assign may_try    = rested_q >> TrialBits + 2 != 0 && judged_q.standing != StandingPromoted;
  assign may_search = rested_q[TrialBits+4];
  assign funded     = in_credit[NumPorts > 1 ? index_bits(NumPorts)'(judged_q.tenant) : '0];
  assign considered = state_q == Watch && warm_q && !wants_victim_q && !searching_o &&
                      arriving_q == 0;
  assign chosen     = considered && has_victim_q && beats_victim_q;
  assign search_o   = wants_victim_q && hand_free_i && enable_i;

  assign pair_valid_o  = state_q == Offer && enable_i;
  assign pair_hot_o    = page_t'(hot_q);
  assign pair_cold_o   = page_t'(cold_q);
  assign probe_valid_o = state_q inside {MarkHot, MarkCold};
  assign probe_o       = '{
    op:    state_q == MarkHot ? ProbePromoted : ProbeDemoted,
    key:   '{space: SpaceVolatile, page: state_q == MarkHot ? pair_hot_o : pair_cold_o},
    frame: '0
  };

  always_ff @(posedge clk_i) begin
    if (!may_search) rested_q <= rested_q + 1'b1;

    arriving_q <= {arriving_q[0], searching_o};
    if (search_o) {wants_victim_q, searching_o} <= 2'b01;
    if (searching_o && cold_done_i) {has_victim_q, searching_o} <= {cold_found_i, 1'b0};

    unique case (state_q)
      Watch: begin
        hot_q    <= judged_q.page;
        cold_q   <= name_t'(cold_page_i);
        tenant_q <= judged_q.tenant;
        if (chosen ? funded || may_try : considered && may_search) wants_victim_q <= 1'b1;
        if (chosen ? !funded && may_try : considered && may_search) rested_q <= '0;
        if (chosen && (funded || may_try)) state_q <= funded ? Offer : Trial;
      end
      Offer: begin
        if (!enable_i) state_q <= Watch;
        else if (pair_ready_i) state_q <= Swap;
      end
      Swap: begin
        if (swapped_i) state_q <= MarkHot;
        if (refused_i) state_q <= Watch;
      end
      Trial:    if (rested_q[TrialBits]) state_q <= MarkHot;
      MarkHot:  if (probe_done_i) state_q <= MarkCold;
      MarkCold: if (probe_done_i) state_q <= Charge;
      Charge:   if (charged) state_q <= Watch;
      default:  state_q <= Watch;
    endcase

    if (rst_i || !enable_i) {has_victim_q, wants_victim_q} <= '0;
    if (rst_i) begin
      state_q     <= Watch;
      searching_o <= 1'b0;
      arriving_q  <= '0;
      rested_q    <= '1;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{access_i, cold_page_i, judged_q};

endmodule
