// The register port keeps AXI4-Lite's rules: one response for each access, none before it is whole,
// and stable while stalled. Each access is answered within a bound, and reaches the register block
// once. The block answers each request once, as regs_proof asserts.
module lite_proof (
  input logic       clk_i,
  input logic [2:0] valids_i,  // AW, W, AR
  input logic [1:0] readies_i, // B, R
  input logic       addresses_i[2],
  input logic       wdata_i,
  input logic       answer_i,
  input logic       rdata_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [2:0]  readies, taken_q;
  logic [1:0]  valids;
  logic [31:0] rdata, data;
  logic [15:0] offset;
  logic        request, write, pending_q, answer, answered_q, data_q;

  assign answer = answer_i && (request || pending_q);

  // verilator lint_off PINCONNECTEMPTY
  tandem_regs_port dut (
    .clk_i, .rst_i(rst), .locked_i(1'b0), .started_i(1'b0),
    .s_axil_awaddr(16'({addresses_i[0], 2'b0})), .s_axil_awvalid(valids_i[0]),
    .s_axil_awready(readies[0]), .s_axil_wdata(32'(wdata_i)), .s_axil_wstrb('1),
    .s_axil_wvalid(valids_i[1]), .s_axil_wready(readies[1]), .s_axil_bvalid(valids[0]),
    .s_axil_bready(readies_i[0]), .s_axil_araddr(16'({addresses_i[1], 2'b0})),
    .s_axil_arvalid(valids_i[2]), .s_axil_arready(readies[2]), .s_axil_rdata(rdata),
    .s_axil_rvalid(valids[1]), .s_axil_rready(readies_i[1]), .request_o(request), .write_o(write),
    .offset_o(offset), .data_o(data), .strobes_o(), .answer_i(answer), .data_i(32'(rdata_i)),
    .refused_o(), .refused_offset_o(), .refused_locked_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  logic [2:0] payloads;
  assign payloads = {addresses_i[1], wdata_i, addresses_i[0]};

  for (genvar c = 0; c < 3; c++) begin : gen_request
    tandem_stream_contract #(.AssumeSender(1'b1)) u_rules (
      .clk_i, .rst_i(rst), .valid_i(valids_i[c]), .ready_i(readies[c]), .data_i(payloads[c])
    );
  end
  for (genvar c = 0; c < 2; c++) begin : gen_response
    tandem_stream_contract #(.Width(32)) u_rules (
      .clk_i, .rst_i(rst), .valid_i(valids[c]), .ready_i(readies_i[c]), .data_i(c == 1 ? rdata : '0)
    );
    deadline #(.Cycles(6)) u_deadline (
      .clk_i, .excused_i((valids & ~readies_i) != 0 || ((request || pending_q) && !answer)),
      .waiting_i(!rst && !valids[c] && (c == 1 ? valids_i[2] || taken_q[2] :
                                                 valids_i[1:0] == '1 || taken_q[0]))
    );
  end

  always_ff @(posedge clk_i) begin
    automatic logic [1:0] ends = valids & readies_i;
    taken_q    <= (taken_q & ~{ends[1], {2{ends[0]}}}) | (valids_i & readies);
    pending_q  <= (request || pending_q) && !answer;
    answered_q <= answer || (answered_q && ends == 0);
    if (answer) data_q <= rdata_i;
    if (rst) begin
      {taken_q, pending_q, answered_q} <= '0;
    end else begin
      assert ((valids_i & readies & taken_q) == 0);
      assert (!valids[0] || (taken_q == 3'b011 && answered_q));
      assert (!valids[1] || (taken_q == 3'b100 && answered_q && rdata == 32'(data_q)));
      assert ((valids_i & readies) == (!request ? 3'b000 : write ? 3'b011 : 3'b100));
      if (request) assert (offset[2] == addresses_i[!write] && (!write || data[0] == wdata_i));
      cover (valids[1] && valids_i == '1);
      cover (valids[0] && valids_i == '1);
    end
  end

endmodule
