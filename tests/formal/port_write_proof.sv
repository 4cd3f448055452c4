// A port's write side keeps AXI's rules, serves each word as it was written, and answers within a
// bound unless `commit`, a medium or the tenant holds it up. A burst is answered OKAY only once the
// media have acknowledged all of it without an error.
module port_write_proof
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_host_pkg::*;
  import axi_rules_pkg::*;
(
  input logic       clk_i,
  input logic       awvalid_i,
  input logic       id_i,
  input logic [1:0] word_i,
  input logic       len_i,
  input logic       wvalid_i,
  input logic       wlast_i,
  input logic       mark_i,
  input logic       bready_i,
  input logic       grant_i,
  input logic       refuse_i,
  input logic       reject_i,
  input logic       fetch_i,
  input logic       other_i,  // a fetch for another source
  input logic       beat_i,
  input logic       ack_i,
  input logic       slot_i,
  input logic       error_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  burst_t      aw;
  address_t    addr;
  lookup_t     lookup, committed;
  reply_t      reply;
  logic [31:0] fetched;
  logic [3:0]  strobes;
  logic [1:0]  bresp, open, pending_q, long_q;
  logic        awready, wready, bvalid, bid, lookup_valid, grant, commit, ack, fetch, unused_soon;
  logic        marking, marked_q;

  // Two media lines of two words each; a word is written with its own number. One burst is
  // watched, and it alone is in the upper page.
  assign marking = mark_i && !marked_q;
  assign aw      = '{
    id: id_i, addr: 16'({marking, 5'b0, word_i, 2'b00}), len: 8'(len_i), size: 2, kind: Incr
  };
  assign ack   = ack_i && pending_q[slot_i];
  assign fetch = fetch_i && pending_q[slot_i] && (long_q[slot_i] || !beat_i);

  localparam cfg_t Cfg = '{
    AddrWidth: 16, DataWidth: 32, IdWidth: 1, Outstanding: 2, PageBytes: 512, MediaLineBytes: 8,
    PageBits: 2, PersistBase: 64'h8000, default: '0
  };

  arrival_t unused_arrival;

  tandem_host_write #(.Cfg(Cfg)) dut (
    .clk_i, .rst_i(rst), .failed_i(1'b0), .awvalid_i, .awready_o(awready), .awid_i(aw.id),
    .awaddr_i(aw.addr), .awlen_i(aw.len), .awsize_i(aw.size), .awburst_i(aw.kind), .wvalid_i,
    .wready_o(wready), .wdata_i(32'(addr[3:2])), .wstrb_i('1), .bvalid_o(bvalid), .bready_i,
    .bid_o(bid), .bresp_o(bresp), .lookup_valid_o(lookup_valid), .lookup_o(lookup),
    .lookup_grant_i(grant), .reply_i(reply), .lookup_soon_o(unused_soon),
    .arrival_o(unused_arrival),
    .bus_i('{
      ack_valid:   ack,
      ack:         '{tag: tag_t'(slot_i), error: error_i},
      fetch_valid: fetch || other_i,
      fetch:       '{tag: {source_t'(!fetch), slot_t'(slot_i)}, beat: beat_t'(beat_i)},
      default:     '0
    }),
    .fetch_data_o(fetched), .fetch_strb_o(strobes)
  );

  replies u_commit (
    .clk_i, .rst_i(rst), .valid_i(lookup_valid), .lookup_i(lookup), .may_grant_i(grant_i),
    .refuse_i, .answer_i(reject_i), .okay_i(1'b0), .grant_o(grant), .reply_o(reply),
    .commit_o(commit), .committed_o(committed)
  );

  axi_write_rules u_rules (
    .clk_i, .rst_i(rst), .awvalid_i, .awready_i(awready), .aw_i(aw), .wvalid_i, .wready_i(wready),
    .wdata_i('0), .wstrb_i('1), .wlast_i, .bvalid_i(bvalid), .bready_i, .bid_i(bid),
    .bresp_i(bresp), .open_o(open), .addr_o(addr)
  );

  logic held_up;
  assign held_up = pending_q != 0 || (lookup_valid && !grant_i) || reply.retry;

  deadline #(.Cycles(8)) u_deadline (
    .clk_i, .waiting_i(!rst && open != 0 && !bvalid && !held_up), .excused_i(1'b0)
  );

  // The watched burst's place among those of its ID, and what has become of its segments.
  logic [1:0][2:0] firsts_q;
  logic [1:0]      watched_q, left_q, due_q, busy_q;
  logic            id_q, failed_q, fetched_q, other_q;
  logic [1:0]      any, its_turn;

  for (genvar id = 0; id < 2; id++) begin : gen_id
    backlog #(.Depth(4)) u_marks (
      .clk_i, .rst_i(rst), .push_i(awvalid_i && awready && id_i == 1'(id)), .data_i(marking),
      .pop_i(bvalid && bready_i && bid == 1'(id)), .valid_o(any[id]), .data_o(its_turn[id])
    );
  end

  always_ff @(posedge clk_i) begin
    automatic logic acked    = ack && watched_q[slot_i];
    automatic logic rejected = reply.accept && !commit && committed.key.page[0];

    if (ack) pending_q[slot_i] <= 1'b0;
    if (commit) begin
      pending_q[committed.slot[0]] <= 1'b1;
      firsts_q[committed.slot[0]]  <= committed.first[4:2];
      long_q[committed.slot[0]]    <= committed.last[2] != committed.first[2];
      watched_q[committed.slot[0]] <= committed.key.page[0];
    end
    left_q   <= left_q - 2'(acked) - 2'(rejected);
    failed_q <= failed_q || rejected || (acked && error_i);
    if (awvalid_i && awready && marking) begin
      {marked_q, id_q, left_q} <= {1'b1, id_i, word_i[0] && len_i ? 2'd2 : 2'd1};
    end
    {fetched_q, due_q} <= {fetch, firsts_q[slot_i][1:0] | 2'(beat_i)};
    other_q            <= other_i && !fetch;
    busy_q             <= {busy_q[0], wvalid_i && wready};

    if (rst) begin
      {pending_q, marked_q, failed_q, fetched_q, other_q, busy_q} <= '0;
    end else begin
      assert (!commit || !pending_q[committed.slot[0]]);
      assert (!fetched_q || fetched[1:0] == due_q);
      assert (!other_q || {fetched, strobes} == '0);
      if (bvalid && its_turn[bid]) assert (bid == id_q && left_q == 0 && failed_q == bresp[1]);
      cover (busy_q == '1 && wvalid_i && wready);  // segments follow without a gap
      cover (bvalid && its_turn[bid] && failed_q && any == '1);
    end
  end

  `include "port_write.svh"

endmodule
