// In the whole core, whatever else goes on, the register block and the tenants' registers answer
// each access once and within six cycles. lite_proof assumes that.
module regs_proof (
  input logic        clk_i,
  input logic [15:0] addresses_i[2],
  input logic [31:0] data_i,
  input logic [2:0]  valids_i,
  input logic [1:0]  readies_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [1:0] bresp, rresp;
  logic       answer, pending_q;

  // The pins that are left open are free.
  // verilator lint_off PINMISSING
  tandem #(
    .NumPorts(1), .DataWidth(32), .Outstanding(2), .CacheEntries(8), .MaxSwaps(2), .CopyWindow(1),
    .MediaLineBytes(64)
  ) dut (
    .clk(clk_i), .rst, .s_axil_awaddr(addresses_i[0]), .s_axil_araddr(addresses_i[1]),
    .s_axil_wdata(data_i), .s_axil_awvalid(valids_i[0]), .s_axil_wvalid(valids_i[1]),
    .s_axil_arvalid(valids_i[2]), .s_axil_bready(readies_i[0]), .s_axil_rready(readies_i[1]),
    .s_axil_bresp(bresp), .s_axil_rresp(rresp)
  );
  // verilator lint_on PINMISSING

  assign answer = dut.u_regs.u_port.answer_i;

  deadline #(.Cycles(6)) u_deadline (.clk_i, .waiting_i(!rst && pending_q), .excused_i(1'b0));

  always_ff @(posedge clk_i) begin
    pending_q <= !rst && (pending_q || dut.u_regs.request) && !answer;
    if (!rst) begin
      assert (!answer || pending_q || dut.u_regs.request);
      assert (bresp == 0 && rresp == 0);
      cover (answer && pending_q);
    end
  end

endmodule
