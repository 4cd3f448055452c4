// The commit point. A lookup granted in cycle 0 is checked against the windows, its tenant's range
// and the swap in progress in cycle 1, while its tags are read. In cycle 2 it either commits, which
// puts it in a tier's queue, or is refused and leaves no trace. Its requester hears in cycle 3.
//
// Tandem's own requests enter the queues here too, in cycles that hold no lookup. All requests are
// therefore in one order, which the media keep for each address. That is why a swap need not wait
// for committed requests: its reads queue up behind them.
module tandem_map_commit
  import tandem_pkg::*;
#(
  parameter  int NumPorts       = 2,
  parameter  int DataWidth      = 128,
  parameter  int PageBytes      = 4096,
  parameter  int MediaLineBytes = 256,
  localparam int Requesters     = 2 * NumPorts + 1,  // each port's reads and writes, then probes
  localparam int IndexBits      = index_bits(Requesters)
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  failed_i,
  input  page_t                 volatile_pages_i,
  input  page_t                 persistent_pages_i,
  input  swap_state_t           swap_i,
  input  range_t                ranges_i[NumPorts],

  // Cycle 0
  input  logic [Requesters-1:0] grant_i,
  input  logic [IndexBits-1:0]  index_i,
  input  lookup_t               lookup_i,
  input  logic                  remap_i,  // the probe is one that only the table can serve

  // Cycle 2
  input  logic                  hit_i,
  input  frame_t                frame_i,
  input  logic [Requesters-1:0] senior_i,
  input  logic [Requesters-1:0] open_i,   // to the NVM
  input  logic [1:0]            room_i,
  input  logic [1:0]            senior_room_i,
  input  logic                  table_busy_i,
  input  logic                  table_claimed_i,
  output key_t                  key_o,
  output frame_t                frame_o,
  output logic                  probe_o,
  output logic                  servable_o,  // there is a lookup, and it depends on the tags
  output logic                  miss_o,   // hands the lookup to the table
  output logic                  count_o,
  output count_op_t             count_op_o,

  input  logic                  own_valid_i,
  output logic                  own_ready_o,
  input  logic                  own_nvm_i,
  input  req_t                  own_i,

  output logic [1:0]            push_o,   // by tier: DRAM, NVM
  output req_t                  req_o,

  // Cycle 3
  output logic [Requesters-1:0] accept_o,
  output logic [Requesters-1:0] retry_o,
  output verdict_e              verdict_o,
  output slot_t                 slot_o,
  output commit_t               commit_o,
  output usage_t                usage_o,
  output logic [NumPorts-1:0]   trespass_o,

  output logic                  empty_o  // no lookup in cycles 1 and 2
);

  localparam int WordBits      = $clog2(DataWidth / 8);
  localparam int OffsetBits    = $clog2(PageBytes);
  localparam int MediaLineBits = $clog2(MediaLineBytes);
  localparam int Probe         = Requesters - 1;

  typedef logic [Requesters-1:0] set_t;

  // Cycle 1
  set_t                 check_q, check;
  logic [IndexBits-1:0] check_index_q;
  lookup_t              check_lookup_q;
  range_t               range;
  logic                 in_window, confined, in_range, persistent, is_a, is_b;
  progress_t            media_line;
  line_offset_t         first, span;

  always_comb begin
    check = check_q & ~retry_o;
    unique case (check_lookup_q.key.space)
      SpaceVolatile:   in_window = check_lookup_q.key.page < volatile_pages_i;
      SpacePersistent: in_window = check_lookup_q.key.page < persistent_pages_i;
      SpaceOwner:      in_window = 1'b1;
      default:         in_window = 1'b0;
    endcase
    range      = ranges_i[NumPorts > 1 ? index_bits(NumPorts)'(check_index_q >> 1) : '0];
    confined   = range.confined && !check_q[Probe];
    persistent = check_lookup_q.key.space == SpacePersistent;
    in_range   = check_lookup_q.key.page >= range.first[persistent] &&
                 check_lookup_q.key.page < range.beyond[persistent];
    is_a       = swap_i.active && check_lookup_q.key == {SpaceVolatile, swap_i.page_a};
    is_b       = swap_i.active && check_lookup_q.key == {SpaceVolatile, swap_i.page_b};
    media_line = progress_t'(check_lookup_q.first >> MediaLineBits);
    first      = line_offset_t'(check_lookup_q.first[MediaLineBits-1:0]);
    span       = (check_lookup_q.last - first) & line_offset_t'(MediaLineBytes - 1);
  end

  // Cycle 2
  set_t                 who_q;
  logic                 valid_q, senior_q, in_window_q, confined_q, moved_q, locked_q, is_a_q;
  logic [IndexBits-1:0] index_q;
  page_offset_t         offset_q;
  slot_t                slot_q;
  beat_t                len_q;
  lines_t               lines_q;
  logic [1:0]           room, commits;  // by tier
  logic                 cached, table_free, open, throttled, admissible, commit, refuse;
  verdict_e             verdict;

  always_comb begin
    probe_o    = who_q[Probe];
    frame_o    = !moved_q ? frame_i : is_a_q ? swap_i.frame_b : swap_i.frame_a;
    servable_o = valid_q && in_window_q && !failed_i;
    cached     = hit_i && !(probe_o && remap_i);
    table_free = !table_busy_i && (senior_q || !table_claimed_i);
    room       = senior_q ? senior_room_i : room_i;
    open       = |(who_q & open_i);
    throttled  = frame_o.nvm && !open;
    miss_o     = servable_o && !cached && table_free;
    admissible = servable_o && hit_i && !probe_o && !locked_q;
    commits    = admissible ? room & {frame_o.nvm && open, !frame_o.nvm} : '0;
    commit     = |commits;
    count_o    = commit || (servable_o && cached && probe_o);
    refuse     = servable_o && !count_o && !(probe_o && miss_o);

    if (failed_i) verdict = VerdictSlverr;
    else if (!in_window_q) verdict = VerdictDecerr;
    else if (!refuse) verdict = VerdictCommit;
    else if (!cached) verdict = table_free ? VerdictWaitFill : VerdictWaitTable;
    else if (locked_q) verdict = VerdictWaitLock;
    else if (throttled) verdict = VerdictWaitQos;
    else verdict = frame_o.nvm ? VerdictWaitNvm : VerdictWaitDram;
  end

  assign count_op_o = '{
    tenant: tenant_t'(int'(index_q) / 2),
    store:  1'b1,
    filled: 1'b0,
    notify: probe_o ? NotifyProbe : NotifyAccess,
    write:  index_q[0],
    lines:  probe_o ? '0 : lines_q
  };

  always_comb begin
    own_ready_o = !valid_q;
    if (valid_q) begin
      push_o = commits;
      req_o  = '{
        addr:    (addr_t'(frame_o.index) << OffsetBits) | addr_t'(offset_q),
        len:     len_q,
        write:   index_q[0],
        durable: index_q[0] && key_o.space == SpacePersistent,
        tag:     '{source: source_t'(int'(index_q) / 2), slot: slot_q}
      };
    end else begin
      push_o = {own_valid_i && own_nvm_i, own_valid_i && !own_nvm_i};
      req_o  = own_i;
    end
  end

  // A refusal voids the same requester's younger lookups: the one behind it here, and the one
  // behind that a cycle later, through `retry_o`.
  logic voided;
  assign voided = refuse && |(check & who_q);

  always_ff @(posedge clk_i) begin
    check_q        <= grant_i;
    check_index_q  <= index_i;
    check_lookup_q <= lookup_i;

    valid_q     <= |check && !voided;
    who_q       <= check;
    index_q     <= check_index_q;
    senior_q    <= |(check & senior_i);
    key_o       <= check_lookup_q.key;
    offset_q    <= check_lookup_q.first;
    slot_q      <= check_lookup_q.slot;
    len_q       <= beat_t'(span >> WordBits);
    lines_q     <= lines_t'(check_lookup_q.last >> LineBits) - lines_t'(first >> LineBits) +
                   lines_t'(!check_lookup_q.recount);
    in_window_q <= in_window && (in_range || !confined);
    confined_q  <= confined;
    is_a_q      <= is_a;
    moved_q     <= (is_a || is_b) && !check_q[Probe] && media_line < swap_i.moved;
    locked_q    <= (is_a || is_b) && media_line >= swap_i.moved && media_line < swap_i.locked;

    accept_o  <= valid_q && !refuse ? who_q : '0;
    retry_o   <= refuse ? who_q : '0;
    verdict_o <= verdict;
    slot_o    <= slot_q;
    commit_o  <= '{valid: commit, nvm: frame_o.nvm, write: index_q[0], lines: lines_q};
    usage_o   <= '{
      valid:  valid_q ? commit : own_valid_i && own_i.tag.source == SourceCopy,
      source: req_o.tag.source,
      nvm:    valid_q ? frame_o.nvm : own_nvm_i,
      write:  req_o.write,
      whole:  int'(req_o.len) == MediaLineBytes * 8 / DataWidth - 1,
      lines:  valid_q ? lines_q : lines_t'(MediaLineBytes / LineBytes)
    };
    for (int p = 0; p < NumPorts; p++) begin
      trespass_o[p] <= valid_q && confined_q && !in_window_q && |who_q[2*p+:2];
    end

    if (rst_i) begin
      usage_o.valid  <= 1'b0;
      trespass_o     <= '0;
      check_q        <= '0;
      valid_q        <= 1'b0;
      accept_o       <= '0;
      retry_o        <= '0;
      commit_o.valid <= 1'b0;
    end
  end

  assign empty_o = check_q == '0 && !valid_q;

`ifndef SYNTHESIS
  PersistentStaysInNvm_A: assert property (@(posedge clk_i)
      rst_i || !(push_o[0] && valid_q && key_o.space != SpaceVolatile));
`endif

endmodule
