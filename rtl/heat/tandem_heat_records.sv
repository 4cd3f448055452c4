// The records of the cache of counts. Each step reads its page's history, ages it to the present
// epoch, adds its lines (perhaps none) and writes it back. Results are forwarded, so counts are
// exact even for one page in every cycle.
//
// A step that misses waits until its record has come. If it has a victim, it first makes one more
// pass, which only reads that out.
//
// Latency: five cycles. Throughput: one step a cycle.
module tandem_heat_records
  import tandem_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter  int Entries   = 2048,
  parameter  int StampBits = 16,
  parameter  int Misses    = 16,
  localparam int TagBits   = $clog2(Misses)
) (
  input  logic               clk_i,
  input  logic               rst_i,
  output logic               idle_o,

  // The steps
  input  logic               valid_i,
  output logic               ready_o,
  input  step_t              step_i,
  input  probe_op_e          probe_op_i,  // holds until the probe is answered

  // The table, as in tandem_heat_table
  input  logic [Misses-1:0]  arrived_i,
  output logic [TagBits-1:0] fill_tag_o,
  input  history_t           fill_i,
  output logic               release_o,
  input  logic               can_evict_i,
  output logic               evict_o,
  output logic [TagBits-1:0] evict_tag_o,

  // The results. `history_o` is that of the access, the probe or the victim.
  output counted_t           counted_o,
  output logic               probed_o,
  output logic               evicted_o,
  output history_t           history_o,
  output logic               tick_o,   // the stamp changes at the end of this cycle
  output logic               epoch_o   // the stamp's lowest bit
);

  localparam int HistoryBits = history_bits(StampBits);
  localparam int LapseBits   = StayBits < StampBits ? StayBits : StampBits - 1;

  typedef logic [$clog2(Entries)-1:0] index_t;
  typedef logic [StampBits-1:0]       epoch_t;

  // What one pass through the pipeline does.
  typedef struct packed {
    logic counts;   // it tells of an access
    logic answers;  // of a probe
    logic evicts;   // or of a victim
    logic ticks;
    logic fills;    // it starts from the record that has come from DRAM
    logic ends;     // that miss
    logic stores;
  } work_t;

  typedef struct packed {
    work_t   work;
    index_t  index;
    access_t access;
    amount_t amount;
  } pass_t;

  step_t head_q;
  logic  head_valid_q, evicted_q, misses, able, evicting, going;

  assign evict_tag_o = TagBits'(head_q.item.access.page);
  assign misses      = head_q.origin inside {OriginFill, OriginPeek};
  assign able        = head_valid_q && (!misses || arrived_i[evict_tag_o]);
  assign evicting    = head_q.evicts && !evicted_q;
  assign evict_o     = able && evicting && can_evict_i;
  assign going       = able && !evicting;
  assign ready_o     = !head_valid_q || going;

  pass_t                  read_q, select_q, update_q;
  logic [HistoryBits-1:0] stored;
  history_t               old_q, updated;
  epoch_t                 stamp_q, last_stamp_q;
  logic                   from_update_q, from_output_q;

  assign fill_tag_o = TagBits'(select_q.access.page);
  assign release_o  = select_q.work.ends;
  assign tick_o     = update_q.work.ticks;
  assign epoch_o    = stamp_q[0];
  assign idle_o     = !head_valid_q;

  tandem_ram #(.Width(HistoryBits), .AddrBits($bits(index_t))) u_histories (
    .clk_i, .write_i(update_q.work.stores), .write_addr_i(update_q.index),
    .write_data_i(HistoryBits'(updated)),
    .read_i(1'b1), .read_addr_i(read_q.index), .read_zero_i(1'b0), .read_data_o(stored)
  );

  function automatic count_t add_saturating(count_t count, amount_t amount);
    logic [$bits(count_t):0] sum = {1'b0, count} + ($bits(count_t) + 1)'(amount);
    return sum[$bits(count_t)] ? '1 : count_t'(sum);
  endfunction

  // The adders work beside the stamp comparison rather than after it.
  always_comb begin
    automatic amount_t reads  = update_q.access.write ? '0 : update_q.amount;
    automatic amount_t writes = update_q.access.write ? update_q.amount : '0;
    automatic mark_e   mark   = probe_op_i == ProbePromoted ? MarkPromoted : MarkDemoted;
    automatic logic    lapsed = epoch_t'(old_q.stamp) >> LapseBits != stamp_q >> LapseBits;

    // A page that goes back to where it was has gained nothing and lost nothing.
    updated.mark = lapsed ? MarkNone : old_q.mark;
    if (update_q.work.answers && probe_op_i inside {ProbePromoted, ProbeDemoted}) begin
      updated.mark = updated.mark == MarkNone || updated.mark == mark ? mark : MarkNone;
    end

    updated.user  = update_q.work.counts ? {1'b1, update_q.access.tenant} : old_q.user;
    updated.stamp = stamp_t'(stamp_q);
    if (epoch_t'(old_q.stamp) == stamp_q) begin
      updated.last       = old_q.last;
      updated.now.reads  = add_saturating(old_q.now.reads, reads);
      updated.now.writes = add_saturating(old_q.now.writes, writes);
    end else begin
      updated.last       = epoch_t'(old_q.stamp) == last_stamp_q ? old_q.now : '0;
      updated.now.reads  = count_t'(reads);
      updated.now.writes = count_t'(writes);
    end
  end

  access_t access_q;
  amount_t amount_q;
  logic    counted_q, known_q;

  assign counted_o = '{
    valid: counted_q, access: access_q, amount: amount_q, known: known_q, epoch: history_o.stamp[0],
    mark: history_o.mark, last: history_o.last, now: history_o.now
  };

  always_ff @(posedge clk_i) begin
    if (ready_o) {head_valid_q, head_q, evicted_q} <= {valid_i, step_i, 1'b0};
    if (evict_o) evicted_q <= 1'b1;

    read_q.index  <= index_t'({head_q.item.access.page, head_q.way});
    read_q.access <= head_q.item.access;
    read_q.amount <= head_q.item.accessed && head_q.origin != OriginNone && !evicting ?
                     amount_t'(head_q.item.access.lines) << head_q.shift : '0;
    read_q.work   <= '{evicts: evict_o, default: '0};
    if (going) begin
      read_q.work <= '{
        counts: head_q.item.accessed, answers: head_q.probe, evicts: 1'b0, ticks: head_q.item.tick,
        fills: misses, ends: misses && !head_q.evicts,
        stores: head_q.origin inside {OriginCache, OriginFill}
      };
    end

    select_q      <= read_q;
    from_update_q <= !read_q.work.fills && select_q.work.stores && select_q.index == read_q.index;
    from_output_q <= update_q.work.stores && update_q.index == read_q.index;

    update_q <= select_q;
    if (from_update_q) old_q <= updated;
    else if (select_q.work.fills) old_q <= fill_i;
    else old_q <= from_output_q ? history_o : history_t'(stored);

    history_o <= updated;
    access_q  <= update_q.access;
    amount_q  <= update_q.amount;
    known_q   <= update_q.work.stores;
    counted_q <= update_q.work.counts;
    probed_o  <= update_q.work.answers;
    evicted_o <= update_q.work.evicts;
    if (tick_o) {stamp_q, last_stamp_q} <= {stamp_q + 1'b1, stamp_q};

    if (rst_i) begin
      {head_valid_q, read_q.work, select_q.work, update_q.work} <= '0;
      {counted_q, probed_o, evicted_o, stamp_q}                 <= '0;
      last_stamp_q                                              <= '1;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{head_q, update_q, old_q};

endmodule
