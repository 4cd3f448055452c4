// Through the whole core, a read returns the last write. Start-up is too long for a prover, so a
// script is simulated first: it starts the core, writes to page 0 and to the watched line, and sets
// off a swap of the two pages or a gap move of the line. After Prefix cycles the tenant may make
// one read and one write, each in any cycle and of any of four lines. The RTL's own assertions are
// checked too, and the swap or the move must be over within Bound cycles.
//
// explore.cpp visits every state. It cannot do without the bound, as the core's timers and noise
// generators never let a state come round again. Each further request multiplies the states by some
// hundreds, and stalling media would double them in every cycle.
module core_proof
  import tandem_pkg::*;
#(
  parameter bit Swap   = 1'b1,
  parameter int Prefix = 3600,
  parameter int Bound  = 240,
  parameter bit Reach  = 1'b0  // fail on reaching the cover, which is too deep for an SMT solver
) (
  input logic       clk_i,
  input logic       read_i,
  input logic       write_i,
  input logic [1:0] places_i[2],  // of the read and the write: which page, and which line
  input logic       data_i
);

  localparam int Ready = 3000, Ordered = 3200;  // cycles of the script

  // The watched line is the first that the gap moves, or one that the swap soon reaches.
  localparam logic [31:0] Watched = 5 * 512 + (Swap ? 1 : 7) * 64;

  localparam int Steps = 11;
  localparam logic [47:0] Script[Steps] = '{
    {16'h040, 32'd3}, {16'h044, 32'd10}, {16'h048, 32'd0},  // sizes
    {16'h140, 32'd1}, {16'h144, Swap ? 32'd100 : 32'd12},   // plain Start-Gap, and its interval
    {16'h080, 32'd0}, {16'h0A0, 32'd0},                     // no policy and no epochs
    {16'h0C0, 32'd0}, {16'h0C4, 32'd5},                     // the pages to swap
    {16'h014, 32'd1}, {16'h014, Swap ? 32'd8 : 32'd0}       // start, and later swap
  };

  logic        rst = 1'b1, free_q = 1'b0;
  logic [11:0] cycle_q = '0;
  logic [3:0]  step_q = '0, writes_q = '0;
  logic [1:0]  spent_q = '0;  // the read, the write
  logic        setting, set, ready;

  assign setting = !free_q && !rst && int'(step_q) < (int'(cycle_q) < Ordered ? Steps - 1 : Steps);

  // The watched line has ID 1, and is not read and written at once.
  logic [31:0]  araddr, awaddr;
  logic [511:0] rdata;
  logic [1:0]   rresp, bresp, idle;
  logic arvalid, arready, awvalid, awready, wready, rvalid, rid, bvalid, bid;
  logic reading_q, writing_q, sending_q, data_q, truth_q, renewed_q, scripted;

  function automatic logic [31:0] address_of(logic [1:0] place);
    return (place[1] ? Watched % 512 : Watched) ^ {25'b0, place[0], 6'b0};
  endfunction

  assign scripted = int'(cycle_q) >= Ready && writes_q < (Swap ? 2 : 5);
  assign araddr   = free_q ? address_of(places_i[0]) : '0;
  assign awaddr   = free_q ? address_of(places_i[1]) : writes_q == 0 ? '0 : Watched;
  assign idle     = {awaddr != Watched, araddr != Watched} | {2{!reading_q && !writing_q}};
  assign arvalid  = free_q && read_i && !spent_q[0] && arready && idle[0];
  assign awvalid  = (free_q ? write_i && !spent_q[1] : scripted) && awready && idle[1] &&
                    !sending_q && !(arvalid && araddr == Watched);

  always_ff @(posedge clk_i) begin
    rst     <= 1'b0;
    cycle_q <= cycle_q + 1'b1;
    free_q  <= free_q || int'(cycle_q) == Prefix - 1;
    if (set) step_q <= step_q + 1'b1;
    if (free_q) spent_q <= spent_q | {awvalid, arvalid};

    if (rvalid && rid) reading_q <= 1'b0;
    if (bvalid && bid) writing_q <= 1'b0;
    if (wready) sending_q <= 1'b0;
    if (arvalid && araddr == Watched) reading_q <= 1'b1;
    if (awvalid) {sending_q, data_q, writes_q} <= {1'b1, !free_q || data_i, writes_q + 1'b1};
    if (awvalid && awaddr == Watched) begin
      {writing_q, truth_q, renewed_q} <= {1'b1, !free_q || data_i, free_q};
    end
    if (rst) {reading_q, writing_q, sending_q} <= '0;

    if (free_q && !Reach) begin
      assert (ready && (!rvalid || rresp == RespOkay) && (!bvalid || bresp == RespOkay));
      assert (!(rvalid && rid) || (reading_q && rdata[0] == truth_q));
      assert (!(bvalid && bid) || writing_q);
    end
  end

  logic [1:0]   req_valid, req_ready, wdata_valid, wdata_ready, rsp_valid, ack_valid;
  logic [511:0] wdata[2], words[2];
  logic [63:0]  wstrb[2];
  req_t         reqs[2];
  tag_t         tags[2];
  logic         rsp_ready, ack_ready;

  for (genvar nvm = 0; nvm < 2; nvm++) begin : gen_medium
    tiny_medium #(.Lines(nvm == 1 ? 80 : 24), .Table(nvm == 1 ? 80 : 16)) u_medium (
      .clk_i, .rst_i(rst), .narrow_i(free_q),
      .req_valid_i(req_valid[nvm]), .req_ready_o(req_ready[nvm]), .req_i(reqs[nvm]),
      .wdata_valid_i(wdata_valid[nvm]), .wdata_ready_o(wdata_ready[nvm]), .wdata_i(wdata[nvm]),
      .wstrb_i(wstrb[nvm]), .rsp_valid_o(rsp_valid[nvm]), .ack_valid_o(ack_valid[nvm]),
      .taken_i(nvm == 0 || (rsp_valid[nvm] ? rsp_ready : ack_ready)), .tag_o(tags[nvm]),
      .rdata_o(words[nvm])
    );
  end

  // verilator lint_off PINMISSING
  tandem #(
    .NumPorts(1), .DataWidth(512), .IdWidth(1), .PageBytes(512), .MediaLineBytes(64),
    .DramBytes(64'h4_0000), .NvmBytes(64'h4_0000), .AutoStart(0), .Outstanding(2), .CacheEntries(8),
    .MaxSwaps(2), .CopyWindow(1), .ScheduleWindow(4), .NewNvm(1), .Spares(0)
  ) dut (
    .clk(clk_i), .rst, .media_ready(1'b1), .seed('0), .ready,
    .s_axi_awid(awvalid && awaddr == Watched), .s_axi_awaddr(awvalid ? awaddr : '0),
    .s_axi_awlen('0), .s_axi_awsize(3'd6),
    .s_axi_awburst(BurstIncr), .s_axi_awvalid(awvalid), .s_axi_awready(awready),
    .s_axi_wdata(512'(data_q)), .s_axi_wstrb('1), .s_axi_wvalid(sending_q), .s_axi_wready(wready),
    .s_axi_bid(bid), .s_axi_bresp(bresp), .s_axi_bvalid(bvalid), .s_axi_bready(1'b1),
    .s_axi_arid(arvalid && araddr == Watched), .s_axi_araddr(arvalid ? araddr : '0),
    .s_axi_arlen('0), .s_axi_arsize(3'd6),
    .s_axi_arburst(BurstIncr), .s_axi_arvalid(arvalid), .s_axi_arready(arready), .s_axi_rid(rid),
    .s_axi_rdata(rdata), .s_axi_rresp(rresp), .s_axi_rvalid(rvalid), .s_axi_rready(1'b1),
    .s_axil_awaddr(setting ? Script[step_q][47:32] : '0), .s_axil_awprot('0),
    .s_axil_awvalid(setting), .s_axil_awready(set),
    .s_axil_wdata(setting ? Script[step_q][31:0] : '0), .s_axil_wstrb('1), .s_axil_wvalid(setting),
    .s_axil_bready(1'b1), .s_axil_araddr('0), .s_axil_arprot('0), .s_axil_arvalid(1'b0),
    .s_axil_rready(1'b1),
    .dram_req_valid(req_valid[0]), .dram_req_ready(req_ready[0]), .dram_req(reqs[0]),
    .dram_wdata_valid(wdata_valid[0]), .dram_wdata_ready(wdata_ready[0]), .dram_wdata(wdata[0]),
    .dram_wstrb(wstrb[0]), .dram_rsp_valid(rsp_valid[0]), .dram_rsp({tags[0], beat_t'(0), 2'b10}),
    .dram_rdata(words[0]), .dram_ack_valid(ack_valid[0]), .dram_ack({tags[0], 1'b0}),
    .nvm_req_valid(req_valid[1]), .nvm_req_ready(req_ready[1]), .nvm_req(reqs[1]),
    .nvm_wdata_valid(wdata_valid[1]), .nvm_wdata_ready(wdata_ready[1]), .nvm_wdata(wdata[1]),
    .nvm_wstrb(wstrb[1]), .nvm_rsp_valid(rsp_valid[1]), .nvm_rsp_ready(rsp_ready),
    .nvm_rsp({tags[1], beat_t'(0), 2'b10}), .nvm_rdata(words[1]), .nvm_ack_valid(ack_valid[1]),
    .nvm_ack_ready(ack_ready), .nvm_ack({tags[1], 1'b0}), .nvm_cell_write(wdata_ready[1]),
    .nvm_cell_addr(reqs[1].addr)
  );
  // verilator lint_on PINMISSING

  // The cover: the line is written before it changes its place, and read back afterwards.
  logic moved, early_q = 1'b0, moved_q = 1'b0;
  assign moved = Swap ? dut.swap.moved > 1 : dut.u_nvm.u_level.moved;

  always_ff @(posedge clk_i) begin
    if (free_q && moved) moved_q <= 1'b1;
    if (free_q && !moved && !moved_q && writing_q && renewed_q) early_q <= 1'b1;
    if (int'(cycle_q) == Prefix + Bound - 1) assert (moved_q && !dut.swap.active);
    if (free_q && Reach) assert (!(early_q && moved_q && rvalid && rid));
  end

endmodule
