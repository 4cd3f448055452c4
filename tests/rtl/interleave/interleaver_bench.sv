// tandem_interleaver with three channels, each on a bus of its own name.
module interleaver_bench (
  input  logic       clk, rst,
  input  logic [2:0] channels,

  `define BUS(bus, forth, back) \
      forth logic [2:0]  bus``_awid, bus``_awsize, bus``_arid, bus``_arsize, \
      forth logic [19:0] bus``_awaddr, bus``_araddr, \
      forth logic [7:0]  bus``_awlen, bus``_arlen, \
      forth logic [1:0]  bus``_awburst, bus``_arburst, \
      forth logic [31:0] bus``_wdata, \
      forth logic [3:0]  bus``_wstrb, \
      forth logic        bus``_awvalid, bus``_wlast, bus``_wvalid, bus``_bready, bus``_arvalid, \
                         bus``_rready, \
      back  logic [2:0]  bus``_bid, bus``_rid, \
      back  logic [1:0]  bus``_bresp, bus``_rresp, \
      back  logic [31:0] bus``_rdata, \
      back  logic        bus``_awready, bus``_wready, bus``_bvalid, bus``_arready, bus``_rlast, \
                         bus``_rvalid

  `BUS(s_axi, input, output),
  `BUS(m0_axi, output, input),
  `BUS(m1_axi, output, input),
  `BUS(m2_axi, output, input)
);

  `define JOIN(name) .m_axi_``name({m2_axi_``name, m1_axi_``name, m0_axi_``name})
  `define ADDRESS(kind) \
      `JOIN(kind``id), `JOIN(kind``addr), `JOIN(kind``len), `JOIN(kind``size), `JOIN(kind``burst), \
      `JOIN(kind``valid), `JOIN(kind``ready)

  tandem_interleaver #(
    .Channels(3), .DataWidth(32), .AddrWidth(20), .IdWidth(3), .OrderBits(2), .Outstanding(4)
  ) dut (
    `ADDRESS(aw), `ADDRESS(ar),
    `JOIN(wdata), `JOIN(wstrb), `JOIN(wlast), `JOIN(wvalid), `JOIN(wready),
    `JOIN(bid), `JOIN(bresp), `JOIN(bvalid), `JOIN(bready),
    `JOIN(rid), `JOIN(rdata), `JOIN(rresp), `JOIN(rlast), `JOIN(rvalid), `JOIN(rready), .*
  );

endmodule
