// The AXI back end keeps AXI's rules as a manager. It answers each request once, and a write only
// after its B, which for a durable one is non-bufferable. It keeps the order of an address, also
// between reads and writes and up to the answers, and it never stalls by itself.
module media_axi_proof
  import tandem_pkg::*;
  import axi_rules_pkg::*;
(
  input logic       clk_i,
  input logic       req_valid_i,
  input logic       line_i,
  input logic       long_i,
  input logic       write_i,
  input logic       durable_i,
  input logic       mark_i,
  input logic       wdata_valid_i,
  input logic       rsp_ready_i,
  input logic       ack_ready_i,
  input logic [2:0] readies_i,  // AW, W, AR
  input logic       bvalid_i,
  input logic       berror_i,
  input logic       rvalid_i,
  input logic       rerror_i,
  input logic       rdata_i,
  input logic       rlast_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  // A request's tag tells its line and length, and whether it is the one that is watched.
  logic marked_q, marking;
  req_t req;

  assign marking = mark_i && !marked_q;
  assign req     = '{
    addr: addr_t'({line_i, 3'b0}), len: beat_t'(long_i), write: write_i,
    durable: write_i && durable_i, tag: tag_t'({marking, long_i, line_i})
  };

  burst_t     aw, ar;
  rsp_t       rsp;
  ack_t       ack;
  logic [3:0] awcache;
  int         rdata;
  logic [1:0] reads_open, writes_open;
  logic req_ready, wdata_ready, rsp_valid, ack_valid, awvalid, wvalid, wlast, bready, arvalid;
  logic rready, accept, words_due, words_long, second_q, word, word_last;

  assign accept    = req_valid_i && req_ready;
  assign word      = wdata_valid_i && wdata_ready;
  assign word_last = words_long == second_q;

  // verilator lint_off PINCONNECTEMPTY
  tandem_media_axi #(
    .AddrWidth(16), .DataWidth(32), .IdWidth(1), .MediaLineBytes(8), .Outstanding(2)
  ) dut (
    .clk_i, .rst_i(rst), .req_valid_i, .req_ready_o(req_ready), .req_i(req), .wdata_valid_i,
    .wdata_ready_o(wdata_ready), .wdata_i('0), .wstrb_i('1), .wlast_i(word_last),
    .rsp_valid_o(rsp_valid), .rsp_ready_i, .rsp_o(rsp), .rdata_o(rdata), .ack_valid_o(ack_valid),
    .ack_ready_i, .ack_o(ack), .awid_o(aw.id), .awaddr_o(aw.addr), .awlen_o(aw.len),
    .awsize_o(aw.size), .awburst_o(aw.kind), .awlock_o(), .awcache_o(awcache), .awprot_o(),
    .awqos_o(), .awvalid_o(awvalid), .awready_i(readies_i[0]), .wdata_o(), .wstrb_o(),
    .wlast_o(wlast), .wvalid_o(wvalid), .wready_i(readies_i[1]), .bid_i(1'b0),
    .bresp_i({berror_i, 1'b0}), .bvalid_i, .bready_o(bready), .arid_o(ar.id), .araddr_o(ar.addr),
    .arlen_o(ar.len), .arsize_o(ar.size), .arburst_o(ar.kind), .arlock_o(), .arcache_o(),
    .arprot_o(), .arqos_o(), .arvalid_o(arvalid), .arready_i(readies_i[2]), .rid_i(1'b0),
    .rdata_i(32'(rdata_i)), .rresp_i({rerror_i, 1'b0}), .rlast_i, .rvalid_i, .rready_o(rready)
  );

  axi_read_rules #(.Manager(1'b1), .Depth(2)) u_reads (
    .clk_i, .rst_i(rst), .arvalid_i(arvalid), .arready_i(readies_i[2]), .ar_i(ar), .rvalid_i,
    .rready_i(rready), .rid_i(1'b0), .rdata_i('0), .rresp_i({rerror_i, 1'b0}), .rlast_i,
    .open_o(reads_open), .addr_o()
  );
  axi_write_rules #(.Manager(1'b1), .Depth(2)) u_writes (
    .clk_i, .rst_i(rst), .awvalid_i(awvalid), .awready_i(readies_i[0]), .aw_i(aw),
    .wvalid_i(wvalid), .wready_i(readies_i[1]), .wdata_i('0), .wstrb_i('1), .wlast_i(wlast),
    .bvalid_i, .bready_i(bready), .bid_i(1'b0), .bresp_i({berror_i, 1'b0}), .open_o(writes_open),
    .addr_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  // The core's side: a write's words come in order, as queue_proof asserts, and perhaps early.
  backlog #(.Depth(3)) u_words (
    .clk_i, .rst_i(rst), .push_i(accept && write_i), .data_i(long_i), .pop_i(word && word_last),
    .valid_o(words_due), .data_o(words_long)
  );
  tandem_stream_contract #(.AssumeSender(1'b1)) u_wdata (
    .clk_i, .rst_i(rst), .valid_i(wdata_valid_i), .ready_i(wdata_ready), .data_i(1'b0)
  );

  tandem_media_contract #(
    .DataWidth(32), .MediaLineBytes(8), .CountBits(3), .AssumeCore(1'b1)
  ) u_contract (
    .clk_i, .rst_i(rst), .req_valid_i, .req_ready_i(req_ready), .req_i(req),
    .wdata_valid_i(wdata_valid_i && words_due), .wdata_ready_i(wdata_ready), .wdata_i('0),
    .wstrb_i('1), .wlast_i(word_last), .rsp_i(rsp_valid && rsp_ready_i), .rsp_last_i(rsp.last),
    .ack_i(ack_valid && ack_ready_i)
  );

  // Requests go out in the order in which they came, and each kind is answered in that order.
  logic [3:0] next;
  logic [2:0] oldest[2];
  logic [1:0] unanswered, answer;
  logic       unsent, sent, held_q, error_q, beat_q, read_error_q, read_bit_q;

  assign sent   = (awvalid && readies_i[0]) || (arvalid && readies_i[2]);
  assign answer = {ack_valid && ack_ready_i, rsp_valid && rsp_ready_i && rsp.last};

  backlog #(.Width(4), .Depth(2)) u_unsent (
    .clk_i, .rst_i(rst), .push_i(accept), .data_i({req.durable, write_i, long_i, line_i}),
    .pop_i(sent), .valid_o(unsent), .data_o(next)
  );
  for (genvar kind = 0; kind < 2; kind++) begin : gen_kind
    backlog #(.Width(3), .Depth(3)) u_unanswered (
      .clk_i, .rst_i(rst), .push_i(accept && write_i == 1'(kind)), .data_i(3'(req.tag)),
      .pop_i(answer[kind]), .valid_o(unanswered[kind]), .data_o(oldest[kind])
    );
  end

  // While the watched request is out, none of the other kind goes to its line.
  logic       open_q, kind_q, line_q;
  logic [1:0] ahead_q;  // requests to be sent, up to and including it

  always_ff @(posedge clk_i) begin
    if (word) second_q <= !word_last;
    if (rsp_valid && rsp_ready_i) beat_q <= !rsp.last;
    if (rready) {read_error_q, read_bit_q} <= {rerror_i, rdata_i};
    if (bready) {held_q, error_q} <= {bvalid_i, berror_i};
    if (sent && ahead_q != 0) ahead_q <= ahead_q - 1'b1;
    if (answer[kind_q] && oldest[kind_q][2]) open_q <= 1'b0;
    if (accept && marking) begin
      {marked_q, open_q, kind_q, line_q} <= {2'b11, write_i, line_i};
      ahead_q <= unsent && !sent ? 2'd2 : 2'd1;
    end
    if (rst) begin
      {second_q, beat_q, held_q, marked_q, open_q} <= '0;
    end else begin
      if (awvalid) assert (unsent && next == {!awcache[0], 1'b1, aw.len[0], aw.addr[3]});
      if (arvalid) assert (unsent && next == {2'b00, ar.len[0], ar.addr[3]});
      if (open_q && ahead_q == 0 && (kind_q ? arvalid : awvalid)) assert (next[0] != line_q);
      if (rsp_valid) begin
        assert (unanswered[0] && rsp.tag == tag_t'(oldest[0]) && rsp.beat == beat_t'(beat_q));
        assert (rsp.error == read_error_q && rdata == 32'(read_bit_q));
        assert (rsp.last == (beat_q == oldest[0][1]));
      end
      assert (ack_valid == held_q && (words_due || !word));
      if (ack_valid) assert (unanswered[1] && ack.tag == tag_t'(oldest[1]) && ack.error == error_q);
      cover (accept && sent && unsent && rsp_valid && word);
      cover (open_q && ahead_q == 0 && kind_q && arvalid);
    end
  end

  deadline #(.Cycles(2)) u_deadline (
    .clk_i, .excused_i(reads_open[0] || writes_open[0] || (words_due && !wdata_valid_i)),
    .waiting_i(!rst && unanswered != 0 && !(awvalid || arvalid || wvalid || rsp_valid || ack_valid))
  );

endmodule
