// The counting half of the page-table cache. Every operation reads an entry's history, ages it to
// the present epoch, adds its lines (perhaps none) and writes it back. Results are forwarded, so
// counts are exact even for one page on every cycle.
//
// Latency: four cycles. Throughput: one operation a cycle. `fill_i` is read two cycles after its
// operation.
module tandem_map_counters
  import tandem_pkg::*;
#(
  parameter int IndexBits = 11,
  parameter int StampBits = 16
) (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  stamp_t               stamp_i,
  input  stamp_t               last_stamp_i,

  input  logic                 valid_i,
  input  count_op_t            op_i,
  input  logic [IndexBits-1:0] index_i,
  input  key_t                 key_i,
  input  frame_t               frame_i,
  input  history_t             fill_i,
  input  probe_op_e            probe_op_i,  // holds until the probe is answered

  output notify_e              notify_o,
  output frame_t               frame_o,
  output history_t             history_o,
  output access_t              access_o
);

  localparam int LapseBits = StayBits < StampBits ? StayBits : StampBits - 1;

  typedef struct packed {
    count_op_t            op;
    logic [IndexBits-1:0] index;
    logic                 persistent;
    page_t                page;
    frame_t               frame;
  } stage_t;

  stage_t   read_q, select_q, update_q;
  logic     from_update_q, from_output_q;
  history_t stored, old_q, updated;

  tandem_ram #(.Width($bits(history_t)), .AddrBits(IndexBits)) u_histories (
    .clk_i, .write_i(update_q.op.store), .write_addr_i(update_q.index), .write_data_i(updated),
    .read_i(1'b1), .read_addr_i(read_q.index),
    .read_zero_i(1'b0), .read_data_o(stored)
  );

  function automatic count_t add_saturating(count_t count, lines_t lines);
    logic [$bits(count_t):0] sum = {1'b0, count} + ($bits(count_t) + 1)'(lines);
    return sum[$bits(count_t)] ? '1 : count_t'(sum);
  endfunction

  // A page that goes back to where it was has gained nothing and lost nothing.
  function automatic standing_e marked(standing_e standing, standing_e mark);
    if (standing == StandingPinned) return StandingPinned;
    return standing == StandingFree || standing == mark ? mark : StandingFree;
  endfunction

  // The adders work beside the stamp comparison rather than after it.
  always_comb begin
    lines_t reads, writes;
    logic   lapsed;
    reads  = update_q.op.write ? '0 : update_q.op.lines;
    writes = update_q.op.write ? update_q.op.lines : '0;
    lapsed = old_q.stamp >> LapseBits != stamp_i >> LapseBits;

    updated.standing = lapsed && old_q.standing != StandingPinned ? StandingFree : old_q.standing;
    if (update_q.op.notify == NotifyProbe) begin
      unique case (probe_op_i)
        ProbePin:      updated.standing = StandingPinned;
        ProbeUnpin:    updated.standing = StandingFree;
        ProbePromoted: updated.standing = marked(updated.standing, StandingPromoted);
        ProbeDemoted:  updated.standing = marked(updated.standing, StandingDemoted);
        default:       ;
      endcase
    end

    updated.stamp = stamp_i;
    if (old_q.stamp == stamp_i) begin
      updated.last       = old_q.last;
      updated.now.reads  = add_saturating(old_q.now.reads, reads);
      updated.now.writes = add_saturating(old_q.now.writes, writes);
    end else begin
      updated.last       = old_q.stamp == last_stamp_i ? old_q.now : '0;
      updated.now.reads  = count_t'(reads);
      updated.now.writes = count_t'(writes);
    end
  end

  logic    tell_q, persistent_q, write_q;
  tenant_t tenant_q;
  page_t   page_q;
  lines_t  lines_q;

  assign access_o = '{
    valid: tell_q, epoch: history_o.stamp[0], persistent: persistent_q, nvm: frame_o.nvm,
    write: write_q, standing: history_o.standing, tenant: tenant_q, page: page_q,
    last: history_o.last, counts: history_o.now, lines: lines_q
  };

  always_ff @(posedge clk_i) begin
    read_q <= '{
      op: op_i, index: index_i, persistent: key_i.space == SpacePersistent, page: key_i.page,
      frame: frame_i
    };
    if (!valid_i) {read_q.op.store, read_q.op.notify} <= {1'b0, NotifyNone};

    select_q      <= read_q;
    from_update_q <= !read_q.op.filled && select_q.op.store && select_q.index == read_q.index;
    from_output_q <= update_q.op.store && update_q.index == read_q.index;

    update_q <= select_q;
    if (from_update_q) old_q <= updated;
    else if (select_q.op.filled) old_q <= fill_i;
    else old_q <= from_output_q ? history_o : stored;

    history_o    <= updated;
    notify_o     <= update_q.op.notify;
    frame_o      <= update_q.frame;
    page_q       <= update_q.page;
    persistent_q <= update_q.persistent;
    write_q      <= update_q.op.write;
    tenant_q     <= update_q.op.tenant;
    lines_q      <= update_q.op.lines;
    tell_q       <= update_q.op.notify == NotifyAccess;

    if (rst_i) begin
      {read_q.op.store, read_q.op.notify}     <= {1'b0, NotifyNone};
      {select_q.op.store, select_q.op.notify} <= {1'b0, NotifyNone};
      {update_q.op.store, update_q.op.notify} <= {1'b0, NotifyNone};
      notify_o                                <= NotifyNone;
      tell_q                                  <= 1'b0;
    end
  end

  logic unused_filled;
  assign unused_filled = update_q.op.filled;

endmodule
