// The tenants' AXI4 ports. They turn bursts into lookups for `commit`, keep the data, and answer in
// the order that AXI asks for. Each port's reads and writes are two channels, numbered in that
// order.
module tandem_host
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_host_pkg::*;
#(
  parameter  cfg_t Cfg       = DefaultCfg,
  localparam int   NumPorts  = Cfg.NumPorts,
  localparam int   DataWidth = Cfg.DataWidth,
  localparam int   AddrWidth = Cfg.AddrWidth,
  localparam int   IdWidth   = Cfg.IdWidth
) (
  input  logic                            clk_i,
  input  logic                            rst_i,
  input  logic                            failed_i,  // every further answer is SLVERR

  // The core's own ports, under their own names
  input  logic [NumPorts*IdWidth-1:0]     s_axi_awid,
  input  logic [NumPorts*AddrWidth-1:0]   s_axi_awaddr,
  input  logic [NumPorts*8-1:0]           s_axi_awlen,
  input  logic [NumPorts*3-1:0]           s_axi_awsize,
  input  logic [NumPorts*2-1:0]           s_axi_awburst,
  input  logic [NumPorts-1:0]             s_axi_awvalid,
  output logic [NumPorts-1:0]             s_axi_awready,
  input  logic [NumPorts*DataWidth-1:0]   s_axi_wdata,
  input  logic [NumPorts*DataWidth/8-1:0] s_axi_wstrb,
  input  logic [NumPorts-1:0]             s_axi_wvalid,
  output logic [NumPorts-1:0]             s_axi_wready,
  output logic [NumPorts*IdWidth-1:0]     s_axi_bid,
  output logic [NumPorts*2-1:0]           s_axi_bresp,
  output logic [NumPorts-1:0]             s_axi_bvalid,
  input  logic [NumPorts-1:0]             s_axi_bready,
  input  logic [NumPorts*IdWidth-1:0]     s_axi_arid,
  input  logic [NumPorts*AddrWidth-1:0]   s_axi_araddr,
  input  logic [NumPorts*8-1:0]           s_axi_arlen,
  input  logic [NumPorts*3-1:0]           s_axi_arsize,
  input  logic [NumPorts*2-1:0]           s_axi_arburst,
  input  logic [NumPorts-1:0]             s_axi_arvalid,
  output logic [NumPorts-1:0]             s_axi_arready,
  output logic [NumPorts*IdWidth-1:0]     s_axi_rid,
  output logic [NumPorts*DataWidth-1:0]   s_axi_rdata,
  output logic [NumPorts*2-1:0]           s_axi_rresp,
  output logic [NumPorts-1:0]             s_axi_rlast,
  output logic [NumPorts-1:0]             s_axi_rvalid,
  input  logic [NumPorts-1:0]             s_axi_rready,

  // Each channel's lookups
  output logic [2*NumPorts-1:0]           lookup_soon_o,  // one is likely in the next cycle
  output logic [2*NumPorts-1:0]           lookup_valid_o,
  output lookup_t                         lookups_o[2*NumPorts],
  input  logic [2*NumPorts-1:0]           lookup_grant_i,
  input  reply_t                          replies_i[2*NumPorts],

  // For those that time the requests
  output arrival_t                        read_arrivals_o[NumPorts],
  output arrival_t                        write_arrivals_o[NumPorts],

  // The fabric. Another source's fetch gets zeros.
  input  bus_t                            bus_i,
  input  logic [DataWidth-1:0]            rsp_data_i,
  output logic [DataWidth-1:0]            fetch_data_o[NumPorts],
  output logic [DataWidth/8-1:0]          fetch_strb_o[NumPorts]
);

  localparam int StrbWidth = DataWidth / 8;

  for (genvar p = 0; p < NumPorts; p++) begin : gen_port
    tandem_host_read #(.Cfg(Cfg), .Source(source_t'(p))) u_read (
      .clk_i, .rst_i, .failed_i,
      .arvalid_i(s_axi_arvalid[p]), .arready_o(s_axi_arready[p]),
      .arid_i(s_axi_arid[p*IdWidth+:IdWidth]), .araddr_i(s_axi_araddr[p*AddrWidth+:AddrWidth]),
      .arlen_i(s_axi_arlen[p*8+:8]), .arsize_i(s_axi_arsize[p*3+:3]),
      .arburst_i(s_axi_arburst[p*2+:2]),
      .rvalid_o(s_axi_rvalid[p]), .rready_i(s_axi_rready[p]), .rid_o(s_axi_rid[p*IdWidth+:IdWidth]),
      .rdata_o(s_axi_rdata[p*DataWidth+:DataWidth]), .rresp_o(s_axi_rresp[p*2+:2]),
      .rlast_o(s_axi_rlast[p]),
      .lookup_soon_o(lookup_soon_o[2*p]), .lookup_valid_o(lookup_valid_o[2*p]),
      .lookup_o(lookups_o[2*p]), .lookup_grant_i(lookup_grant_i[2*p]), .reply_i(replies_i[2*p]),
      .arrival_o(read_arrivals_o[p]), .bus_i, .rsp_data_i
    );

    tandem_host_write #(.Cfg(Cfg), .Source(source_t'(p))) u_write (
      .clk_i, .rst_i, .failed_i,
      .awvalid_i(s_axi_awvalid[p]), .awready_o(s_axi_awready[p]),
      .awid_i(s_axi_awid[p*IdWidth+:IdWidth]), .awaddr_i(s_axi_awaddr[p*AddrWidth+:AddrWidth]),
      .awlen_i(s_axi_awlen[p*8+:8]), .awsize_i(s_axi_awsize[p*3+:3]),
      .awburst_i(s_axi_awburst[p*2+:2]),
      .wvalid_i(s_axi_wvalid[p]), .wready_o(s_axi_wready[p]),
      .wdata_i(s_axi_wdata[p*DataWidth+:DataWidth]), .wstrb_i(s_axi_wstrb[p*StrbWidth+:StrbWidth]),
      .bvalid_o(s_axi_bvalid[p]), .bready_i(s_axi_bready[p]), .bid_o(s_axi_bid[p*IdWidth+:IdWidth]),
      .bresp_o(s_axi_bresp[p*2+:2]),
      .lookup_soon_o(lookup_soon_o[2*p+1]), .lookup_valid_o(lookup_valid_o[2*p+1]),
      .lookup_o(lookups_o[2*p+1]), .lookup_grant_i(lookup_grant_i[2*p+1]),
      .reply_i(replies_i[2*p+1]),
      .arrival_o(write_arrivals_o[p]), .bus_i, .fetch_data_o(fetch_data_o[p]),
      .fetch_strb_o(fetch_strb_o[p])
    );
  end

endmodule
