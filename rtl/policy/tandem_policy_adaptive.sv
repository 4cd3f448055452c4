// The policy `adaptive`: promotes a page at the access that shows it to be worth a swap.
//
// A page's score is its count in this epoch and the last. One victim, from the clock hand, is kept
// ready. An NVM page changes places with it once its score reaches the threshold that the tiers'
// times give, plus twice the victim's score. Both are then marked, for the tenants' accounts.
//
// A tenant that is not in credit gets a trial now and then instead: the pages are marked, and it is
// charged, but nothing moves. So it earns its credit, or fails to, without slowing or wearing the
// NVM. Marks come only after the time of a swap, so that the rest of a burst earns nothing.
module tandem_policy_adaptive
  import tandem_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_heat_pkg::*;
  import tandem_mover_pkg::*;
  import tandem_policy_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic             clk_i,
  input  logic             rst_i,

  // The registers
  input  logic             enable_i,
  input  logic             wears_i,  // the NVM does
  input  write_shift_t     write_shift_i,
  output outlook_t         outlook_o,

  // The tenants' requests as they commit, and later as they are counted
  input  commit_t          commit_i,
  input  in_flight_t [1:0] in_flight_i,  // by tier: DRAM, NVM
  input  counted_t         counted_i,
  input  shift_t           sampled_i,    // the coarsest sample in the counts

  // The search for a victim
  input  logic             hand_free_i,  // nobody else has the cold search
  output logic             search_o,
  output logic             searching_o,
  input  found_t           cold_i,

  // The mover
  output swap_order_t      swap_o,
  input  logic             start_i,  // it takes that pair, if it is valid
  input  swap_status_t     swap_i,

  // The marks
  output probe_t           mark_o,
  input  logic             marked_i
);

  localparam int NumPorts      = Cfg.NumPorts;
  localparam int Lines         = Cfg.PageBytes / LineBytes;
  localparam int ThresholdBits = $clog2(4 * Lines);

  // A trial lasts about as long as a swap. The next waits four times that long, and the search for
  // a better victim sixteen times, because each takes the table from the tenants.
  localparam int TrialBits = $clog2(32 * Lines);

  typedef logic [Cfg.PageBits-1:0] name_t;

  typedef struct packed {
    logic    valid;
    logic    promotable;
    mark_e   mark;
    tenant_t tenant;
    name_t   page;
  } stage_t;

  typedef enum logic [2:0] {Watch, Offer, Swap, Trial, MarkHot, MarkCold, Charge} step_e;

  step_e                   step_q;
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

  access_t access;
  logic    known;

  assign access = counted_i.access;
  assign known  = counted_i.valid && counted_i.known;

  tandem_policy_threshold #(.Lines(Lines)) u_threshold (
    .clk_i, .rst_i, .in_flight_i, .request_i(commit_i.queued),
    .nvm_i(commit_i.access.nvm), .write_i(commit_i.access.write), .worthwhile_o(worthwhile),
    .threshold_o(threshold)
  );

  // A page in use from one epoch to the next is likely to stay so for longer than its mark lasts.
  // That is worth a swap only while the NVM has time to spare.
  logic lasting;
  assign lasting = counted_i.last != '0 && in_flight_i[1] < 6;

  tandem_policy_accounts #(.NumPorts(NumPorts), .Lines(Lines)) u_accounts (
    .clk_i, .clear_i(rst_i || !enable_i), .wears_i, .threshold_i(threshold),
    .access_i(known), .tenant_i(access.tenant), .mark_i(counted_i.mark),
    .write_i(access.write), .lines_i(counted_i.amount), .reused_i(reused_q),
    .reuser_i(judged_q.tenant), .lasting_i(lasting), .charge_i(step_q == Charge),
    .debtor_i(tenant_q), .charged_o(charged), .in_credit_o(in_credit)
  );

  assign outlook_o = '{
    threshold: enable_i && worthwhile ? 16'(threshold) : '0, in_credit: MaxPorts'(in_credit)
  };

  // Judging: three stages, one access a cycle. A sampled count may be too high by one sample's
  // weight, so a score must make up for that.
  typedef logic [(ThresholdBits > 7 ? ThresholdBits : 7):0] least_t;

  logic [2**$bits(shift_t)-2:0] doubt_q;
  least_t                       least_q, again_q;  // scores that earn a swap, and that show reuse

  assign score = {1'b0, now_q} + {1'b0, last_q};

  always_ff @(posedge clk_i) begin
    if (known) begin
      counted_q <= '{
        valid: 1'b1, promotable: access.nvm && !access.pinned, mark: counted_i.mark,
        tenant: access.tenant, page: name_t'(access.page)
      };
      now_q     <= total(counted_i.now, write_shift_i);
      last_q    <= total(counted_i.last, write_shift_i);
    end
    counted_q.valid <= known && !access.persistent;

    doubt_q <= ~('1 << sampled_i);
    least_q <= least_t'(threshold) + least_t'(doubt_q);
    again_q <= least_t'(Lines) + least_t'(doubt_q);

    scored_q    <= counted_q;
    score_q     <= score[$bits(total_t)] ? '1 : total_t'(score);
    is_victim_q <= counted_q.valid && counted_q.page == name_t'(cold_i.key.page);

    judged_q       <= scored_q;
    reused_q       <= scored_q.valid && score_q > total_t'(again_q);
    warm_q         <= scored_q.valid && scored_q.promotable && worthwhile && enable_i &&
                      score_q >= total_t'(least_q);
    beats_victim_q <= $bits(bar_q)'(score_q) >= bar_q;

    if (is_victim_q) victim_score_q <= score_q;
    if (searching_o) victim_score_q <= cold_i.count;
    bar_q <= $bits(bar_q)'(least_q) + $bits(bar_q)'({victim_score_q, 1'b0});

    if (rst_i) {counted_q.valid, scored_q.valid, warm_q, reused_q} <= '0;
  end

  // Acting
  logic [1:0] arriving_q;  // a new victim's score is on its way to `beats_victim_q`
  logic       considered, chosen, may_try, may_search, funded;

  assign may_try    = rested_q >> TrialBits + 2 != 0 && judged_q.mark != MarkPromoted;
  assign may_search = rested_q[TrialBits+4];
  assign funded     = in_credit[NumPorts > 1 ? index_bits(NumPorts)'(judged_q.tenant) : '0];
  assign considered = step_q == Watch && warm_q && !wants_victim_q && !searching_o &&
                      arriving_q == 0;
  assign chosen     = considered && has_victim_q && beats_victim_q;
  assign search_o   = wants_victim_q && hand_free_i && enable_i;

  assign swap_o = '{
    valid: step_q == Offer && enable_i, promotion: 1'b1, page_a: page_t'(hot_q),
    page_b: page_t'(cold_q)
  };
  assign mark_o = '{
    valid: step_q inside {MarkHot, MarkCold},
    op:    step_q == MarkHot ? ProbePromoted : ProbeDemoted,
    key:   '{space: SpaceVolatile, page: step_q == MarkHot ? swap_o.page_a : swap_o.page_b}
  };

  always_ff @(posedge clk_i) begin
    if (!may_search) rested_q <= rested_q + 1'b1;

    arriving_q <= {arriving_q[0], searching_o};
    if (search_o) {wants_victim_q, searching_o} <= 2'b01;
    if (searching_o && cold_i.done) {has_victim_q, searching_o} <= {cold_i.found, 1'b0};

    unique case (step_q)
      Watch: begin
        hot_q    <= judged_q.page;
        cold_q   <= name_t'(cold_i.key.page);
        tenant_q <= judged_q.tenant;
        if (chosen ? funded || may_try : considered && may_search) wants_victim_q <= 1'b1;
        if (chosen ? !funded && may_try : considered && may_search) rested_q <= '0;
        if (chosen && (funded || may_try)) step_q <= funded ? Offer : Trial;
      end
      Offer: begin
        if (!enable_i) step_q <= Watch;
        else if (start_i) step_q <= Swap;
      end
      Swap: begin
        if (swap_i.swapped) step_q <= MarkHot;
        if (swap_i.refused) step_q <= Watch;
      end
      Trial:    if (rested_q[TrialBits]) step_q <= MarkHot;
      MarkHot:  if (marked_i) step_q <= MarkCold;
      MarkCold: if (marked_i) step_q <= Charge;
      Charge:   if (charged) step_q <= Watch;
      default:  step_q <= Watch;
    endcase

    if (rst_i || !enable_i) {has_victim_q, wants_victim_q} <= '0;
    if (rst_i) begin
      step_q      <= Watch;
      searching_o <= 1'b0;
      arriving_q  <= '0;
      rested_q    <= '1;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{commit_i, counted_i, access, cold_i, swap_i, judged_q};

endmodule
