// The emulator answers no request twice or before its store has, and passes on the store's error
// and that a write is durable.
// Once a write has failed, nothing that the store answers later succeeds before that is told.
module emulator_proof
  import tandem_pkg::*;
(
  input logic clk_i,
  input logic req_valid_i,
  input logic tag_i,
  input logic write_i,
  input logic durable_i,
  input logic store_i,
  input logic store_tag_i,
  input logic error_i,
  input logic rsp_ready_i,
  input logic ack_ready_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  // By the request's tag
  logic [1:0] open_q, stored_q, writes_q, errors_q, slots_q, later_q;

  req_t        req, store_req;
  rsp_t        rsp;
  ack_t        ack;
  tag_t        store_tag;
  logic [31:0] rdata;
  logic        req_valid, req_ready, store, rsp_valid, ack_valid, answered;

  assign req_valid = req_valid_i && !open_q[tag_i];
  assign req       = '{write: write_i, durable: durable_i, tag: tag_t'(tag_i), default: '0};
  assign store     = !rst && store_i && open_q[store_tag_i] && !stored_q[store_tag_i];
  assign store_tag = tag_t'(slots_q[store_tag_i]);
  assign answered  = rsp_valid ? rsp.tag.slot[0] : ack.tag.slot[0];

  // verilator lint_off PINCONNECTEMPTY
  tandem_media_emulator #(
    .DataWidth(32), .MediaLineBytes(8), .AddrBits(4), .Slots(2), .Banks(1)
  ) dut (
    .clk_i, .rst_i(rst), .timing_i('0), .req_valid_i(req_valid), .req_ready_o(req_ready),
    .req_i(req), .wdata_valid_i(1'b0), .wdata_ready_o(), .rsp_valid_o(rsp_valid), .rsp_ready_i,
    .rsp_o(rsp), .rdata_o(rdata), .ack_valid_o(ack_valid), .ack_ready_i, .ack_o(ack),
    .cell_read_o(), .cell_write_o(), .cell_addr_o(), .store_req_valid_o(),
    .store_req_ready_i(1'b1), .store_req_o(store_req), .store_wdata_valid_o(),
    .store_wdata_ready_i(1'b1), .store_rsp_valid_i(store && !writes_q[store_tag_i]),
    .store_rsp_i('{tag: store_tag, beat: '0, last: 1'b1, error: error_i}),
    .store_rdata_i(32'(store_tag_i)), .store_ack_valid_i(store && writes_q[store_tag_i]),
    .store_ack_i('{tag: store_tag, error: error_i})
  );
  // verilator lint_on PINCONNECTEMPTY

  always_ff @(posedge clk_i) begin
    if (req_valid && req_ready) begin
      assert (rst || {store_req.write, store_req.durable} == {write_i, durable_i});
      {open_q[tag_i], stored_q[tag_i], writes_q[tag_i]} <= {2'b10, write_i};
      slots_q[tag_i] <= store_req.tag.slot[0];
    end
    if (store) begin
      {stored_q[store_tag_i], errors_q[store_tag_i]} <= {1'b1, error_i};
      later_q[store_tag_i] <= open_q[!store_tag_i] && stored_q[!store_tag_i] &&
                              writes_q[!store_tag_i] && errors_q[!store_tag_i];
    end
    if ((rsp_valid && rsp_ready_i) || (ack_valid && ack_ready_i)) begin
      {open_q[answered], later_q[!answered]} <= '0;
    end
    if (rst) begin
      open_q <= '0;
    end else if (rsp_valid || ack_valid) begin
      assert (open_q[answered] && stored_q[answered]);
      assert ({ack_valid, rsp_valid} == {writes_q[answered], !writes_q[answered]});
      assert ((rsp_valid ? rsp.error : ack.error) == errors_q[answered]);
      assert (errors_q[answered] || !later_q[answered]);
      assert (!rsp_valid || (rsp.last && rdata[0] == answered));
      cover (ack_valid && later_q[!answered] && open_q == '1);
    end
  end

endmodule
