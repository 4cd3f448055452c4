// Tandem with AXI4 on every side, in one clock domain. docs/interface.md explains the parameters.
//
// The tenants' signals are concatenated, with port 0 in the low bits. LOCK, CACHE, PROT and QOS are
// accepted and ignored, so an exclusive access is answered OKAY.
module tandem_axi
  import tandem_pkg::*;
#(
  // verilator lint_off WIDTHEXPAND
  parameter int          NumPorts       = 2,
  parameter int          DataWidth      = 128,
  parameter int          AddrWidth      = 32,
  parameter int          IdWidth        = 4,
  parameter int          PageBytes      = 4096,
  parameter int          MediaLineBytes = 256,
  parameter logic [63:0] DramBytes      = 64'd16 << 20,
  parameter logic [63:0] NvmBytes       = 64'd48 << 20,
  parameter logic [63:0] PersistBytes   = (NvmBytes >> 3) & ~(64'(PageBytes) - 1),
  parameter logic [63:0] VolatileBase   = 64'd0,
  parameter logic [63:0] PersistBase    = 64'd1 << (AddrWidth - 1),
  parameter int          EpochCycles    = 300_000,
  parameter int          AutoStart      = 1,
  parameter int          AutoFormat     = 1,
  parameter int          HasSwap        = 1,
  parameter int          HasWear        = 1,
  parameter int          HasQos         = 1,
  parameter int          Leveling       = HasWear != 0 ? 2 : 0,
  parameter int          GapInterval    = 100,
  parameter int          RegionLines    = 50_000,
  parameter int          Outstanding    = 8,
  parameter int          CacheEntries   = 8192,
  parameter int          MaxSwaps       = 512,
  parameter int          CopyWindow     = 4,
  parameter int          ScheduleWindow = 8,
  parameter int          StampBits      = 16,
  parameter logic [63:0] DramBase       = 64'd0,
  parameter logic [63:0] NvmBase        = 64'd0,
  parameter int          MediaPending   = 8,
  parameter int          EmulateNvm     = 0,
  parameter int          HeatEntries    = default_heat_entries(CacheEntries),
  parameter int          Spares         = HasWear != 0 ? 64 : 0,
  parameter logic [63:0] Endurance      = 64'd10_000_000,
  parameter int          HasMirrors     = HasSwap,
  parameter int          HasLending     = HasSwap & HasWear,
  parameter logic [63:0] MirrorBytes    = 64'd0,
  parameter logic [63:0] LoanBytes      = 64'd0,
  parameter int          NvmBanks       = 16,
  parameter int          NewNvm         = 0
  // verilator lint_on WIDTHEXPAND
) (
  input  logic        clk,
  input  logic        rst,
  input  logic        media_ready,  // both tiers take requests
  input  logic [63:0] seed,         // for the leveler's keys, when the NVM is formatted
  output logic        ready,        // start-up is over, and the core has not failed
  output logic        irq,

  // The tenants
  input  logic [NumPorts*IdWidth-1:0]     s_axi_awid,
  input  logic [NumPorts*AddrWidth-1:0]   s_axi_awaddr,
  input  logic [NumPorts*8-1:0]           s_axi_awlen,
  input  logic [NumPorts*3-1:0]           s_axi_awsize,
  input  logic [NumPorts*2-1:0]           s_axi_awburst,
  input  logic [NumPorts-1:0]             s_axi_awlock,
  input  logic [NumPorts*4-1:0]           s_axi_awcache,
  input  logic [NumPorts*3-1:0]           s_axi_awprot,
  input  logic [NumPorts*4-1:0]           s_axi_awqos,
  input  logic [NumPorts-1:0]             s_axi_awvalid,
  output logic [NumPorts-1:0]             s_axi_awready,
  input  logic [NumPorts*DataWidth-1:0]   s_axi_wdata,
  input  logic [NumPorts*DataWidth/8-1:0] s_axi_wstrb,
  input  logic [NumPorts-1:0]             s_axi_wlast,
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
  input  logic [NumPorts-1:0]             s_axi_arlock,
  input  logic [NumPorts*4-1:0]           s_axi_arcache,
  input  logic [NumPorts*3-1:0]           s_axi_arprot,
  input  logic [NumPorts*4-1:0]           s_axi_arqos,
  input  logic [NumPorts-1:0]             s_axi_arvalid,
  output logic [NumPorts-1:0]             s_axi_arready,
  output logic [NumPorts*IdWidth-1:0]     s_axi_rid,
  output logic [NumPorts*DataWidth-1:0]   s_axi_rdata,
  output logic [NumPorts*2-1:0]           s_axi_rresp,
  output logic [NumPorts-1:0]             s_axi_rlast,
  output logic [NumPorts-1:0]             s_axi_rvalid,
  input  logic [NumPorts-1:0]             s_axi_rready,

  // The registers
  input  logic [15:0] s_axil_awaddr,
  input  logic [2:0]  s_axil_awprot,
  input  logic        s_axil_awvalid,
  output logic        s_axil_awready,
  input  logic [31:0] s_axil_wdata,
  input  logic [3:0]  s_axil_wstrb,
  input  logic        s_axil_wvalid,
  output logic        s_axil_wready,
  output logic [1:0]  s_axil_bresp,
  output logic        s_axil_bvalid,
  input  logic        s_axil_bready,
  input  logic [15:0] s_axil_araddr,
  input  logic [2:0]  s_axil_arprot,
  input  logic        s_axil_arvalid,
  output logic        s_axil_arready,
  output logic [31:0] s_axil_rdata,
  output logic [1:0]  s_axil_rresp,
  output logic        s_axil_rvalid,
  input  logic        s_axil_rready,

  // DRAM
  output logic [IdWidth-1:0]     m_axi_dram_awid,
  output logic [AddrWidth-1:0]   m_axi_dram_awaddr,
  output logic [7:0]             m_axi_dram_awlen,
  output logic [2:0]             m_axi_dram_awsize,
  output logic [1:0]             m_axi_dram_awburst,
  output logic                   m_axi_dram_awlock,
  output logic [3:0]             m_axi_dram_awcache,
  output logic [2:0]             m_axi_dram_awprot,
  output logic [3:0]             m_axi_dram_awqos,
  output logic                   m_axi_dram_awvalid,
  input  logic                   m_axi_dram_awready,
  output logic [DataWidth-1:0]   m_axi_dram_wdata,
  output logic [DataWidth/8-1:0] m_axi_dram_wstrb,
  output logic                   m_axi_dram_wlast,
  output logic                   m_axi_dram_wvalid,
  input  logic                   m_axi_dram_wready,
  input  logic [IdWidth-1:0]     m_axi_dram_bid,
  input  logic [1:0]             m_axi_dram_bresp,
  input  logic                   m_axi_dram_bvalid,
  output logic                   m_axi_dram_bready,
  output logic [IdWidth-1:0]     m_axi_dram_arid,
  output logic [AddrWidth-1:0]   m_axi_dram_araddr,
  output logic [7:0]             m_axi_dram_arlen,
  output logic [2:0]             m_axi_dram_arsize,
  output logic [1:0]             m_axi_dram_arburst,
  output logic                   m_axi_dram_arlock,
  output logic [3:0]             m_axi_dram_arcache,
  output logic [2:0]             m_axi_dram_arprot,
  output logic [3:0]             m_axi_dram_arqos,
  output logic                   m_axi_dram_arvalid,
  input  logic                   m_axi_dram_arready,
  input  logic [IdWidth-1:0]     m_axi_dram_rid,
  input  logic [DataWidth-1:0]   m_axi_dram_rdata,
  input  logic [1:0]             m_axi_dram_rresp,
  input  logic                   m_axi_dram_rlast,
  input  logic                   m_axi_dram_rvalid,
  output logic                   m_axi_dram_rready,

  // The NVM, or the emulator's store
  output logic [IdWidth-1:0]     m_axi_nvm_awid,
  output logic [AddrWidth-1:0]   m_axi_nvm_awaddr,
  output logic [7:0]             m_axi_nvm_awlen,
  output logic [2:0]             m_axi_nvm_awsize,
  output logic [1:0]             m_axi_nvm_awburst,
  output logic                   m_axi_nvm_awlock,
  output logic [3:0]             m_axi_nvm_awcache,
  output logic [2:0]             m_axi_nvm_awprot,
  output logic [3:0]             m_axi_nvm_awqos,
  output logic                   m_axi_nvm_awvalid,
  input  logic                   m_axi_nvm_awready,
  output logic [DataWidth-1:0]   m_axi_nvm_wdata,
  output logic [DataWidth/8-1:0] m_axi_nvm_wstrb,
  output logic                   m_axi_nvm_wlast,
  output logic                   m_axi_nvm_wvalid,
  input  logic                   m_axi_nvm_wready,
  input  logic [IdWidth-1:0]     m_axi_nvm_bid,
  input  logic [1:0]             m_axi_nvm_bresp,
  input  logic                   m_axi_nvm_bvalid,
  output logic                   m_axi_nvm_bready,
  output logic [IdWidth-1:0]     m_axi_nvm_arid,
  output logic [AddrWidth-1:0]   m_axi_nvm_araddr,
  output logic [7:0]             m_axi_nvm_arlen,
  output logic [2:0]             m_axi_nvm_arsize,
  output logic [1:0]             m_axi_nvm_arburst,
  output logic                   m_axi_nvm_arlock,
  output logic [3:0]             m_axi_nvm_arcache,
  output logic [2:0]             m_axi_nvm_arprot,
  output logic [3:0]             m_axi_nvm_arqos,
  output logic                   m_axi_nvm_arvalid,
  input  logic                   m_axi_nvm_arready,
  input  logic [IdWidth-1:0]     m_axi_nvm_rid,
  input  logic [DataWidth-1:0]   m_axi_nvm_rdata,
  input  logic [1:0]             m_axi_nvm_rresp,
  input  logic                   m_axi_nvm_rlast,
  input  logic                   m_axi_nvm_rvalid,
  output logic                   m_axi_nvm_rready
);

  if (EmulateNvm > 1 || EmulateNvm < 0) begin : gen_bad_emulate_nvm
    $fatal(1, "EmulateNvm must be 0 or 1");
  end
  if (!is_power_of_two(64'(MediaPending)) || MediaPending < 2) begin : gen_bad_pending
    $fatal(1, "MediaPending must be a power of two, at least 2");
  end
  if (DramBase[11:0] != 0 || !fits(DramBase, DramBytes, AddrWidth)) begin : gen_bad_dram_base
    $fatal(1, "DramBase must be a multiple of 4 KiB, with DramBytes above it within AddrWidth");
  end
  if (NvmBase[11:0] != 0 || !fits(NvmBase, NvmBytes, AddrWidth)) begin : gen_bad_nvm_base
    $fatal(1, "NvmBase must be a multiple of 4 KiB, with NvmBytes above it within AddrWidth");
  end

  logic dram_req_valid, dram_req_ready, dram_wdata_valid, dram_wdata_ready, dram_wlast;
  logic dram_rsp_valid, dram_ack_valid;
  logic nvm_req_valid, nvm_req_ready, nvm_wdata_valid, nvm_wdata_ready, nvm_wlast;
  logic nvm_rsp_valid, nvm_rsp_ready, nvm_ack_valid, nvm_ack_ready, nvm_cell_write;
  logic store_req_valid, store_req_ready, store_wdata_valid, store_wdata_ready;
  logic store_rsp_valid, store_rsp_ready, store_ack_valid, store_ack_ready;

  req_t                   dram_req, nvm_req, store_req;
  rsp_t                   dram_rsp, nvm_rsp, store_rsp;
  ack_t                   dram_ack, nvm_ack, store_ack;
  logic [DataWidth-1:0]   dram_wdata, dram_rdata, nvm_wdata, nvm_rdata, store_rdata;
  logic [DataWidth/8-1:0] dram_wstrb, nvm_wstrb;
  addr_t                  nvm_cell_addr;
  nvm_timing_t            nvm_timing;

  tandem #(
    .NumPorts(NumPorts), .DataWidth(DataWidth), .AddrWidth(AddrWidth), .IdWidth(IdWidth),
    .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes), .DramBytes(DramBytes),
    .NvmBytes(NvmBytes), .PersistBytes(PersistBytes), .VolatileBase(VolatileBase),
    .PersistBase(PersistBase), .EpochCycles(EpochCycles), .AutoStart(AutoStart),
    .AutoFormat(AutoFormat), .NewNvm(NewNvm), .Leveling(Leveling), .GapInterval(GapInterval),
    .RegionLines(RegionLines), .HasSwap(HasSwap), .HasWear(HasWear), .HasQos(HasQos),
    .Outstanding(Outstanding), .CacheEntries(CacheEntries), .MaxSwaps(MaxSwaps),
    .CopyWindow(CopyWindow), .ScheduleWindow(ScheduleWindow), .StampBits(StampBits),
    .HeatEntries(HeatEntries), .Spares(Spares), .Endurance(Endurance),
    .HasMirrors(HasMirrors), .HasLending(HasLending), .MirrorBytes(MirrorBytes),
    .LoanBytes(LoanBytes), .NvmBanks(NvmBanks),
    .HasEmulator(EmulateNvm != 0)
  ) u_core (.*);

  tandem_media_axi #(
    .AddrWidth(AddrWidth), .DataWidth(DataWidth), .IdWidth(IdWidth),
    .MediaLineBytes(MediaLineBytes), .Outstanding(MediaPending), .Base(DramBase)
  ) u_dram (
    .clk_i(clk), .rst_i(rst),
    .req_valid_i(dram_req_valid), .req_ready_o(dram_req_ready), .req_i(dram_req),
    .wdata_valid_i(dram_wdata_valid), .wdata_ready_o(dram_wdata_ready), .wdata_i(dram_wdata),
    .wstrb_i(dram_wstrb), .wlast_i(dram_wlast),
    .rsp_valid_o(dram_rsp_valid), .rsp_ready_i(1'b1), .rsp_o(dram_rsp), .rdata_o(dram_rdata),
    .ack_valid_o(dram_ack_valid), .ack_ready_i(1'b1), .ack_o(dram_ack),
    .awid_o(m_axi_dram_awid), .awaddr_o(m_axi_dram_awaddr), .awlen_o(m_axi_dram_awlen),
    .awsize_o(m_axi_dram_awsize), .awburst_o(m_axi_dram_awburst), .awlock_o(m_axi_dram_awlock),
    .awcache_o(m_axi_dram_awcache), .awprot_o(m_axi_dram_awprot), .awqos_o(m_axi_dram_awqos),
    .awvalid_o(m_axi_dram_awvalid), .awready_i(m_axi_dram_awready), .wdata_o(m_axi_dram_wdata),
    .wstrb_o(m_axi_dram_wstrb), .wlast_o(m_axi_dram_wlast), .wvalid_o(m_axi_dram_wvalid),
    .wready_i(m_axi_dram_wready), .bid_i(m_axi_dram_bid), .bresp_i(m_axi_dram_bresp),
    .bvalid_i(m_axi_dram_bvalid), .bready_o(m_axi_dram_bready), .arid_o(m_axi_dram_arid),
    .araddr_o(m_axi_dram_araddr), .arlen_o(m_axi_dram_arlen), .arsize_o(m_axi_dram_arsize),
    .arburst_o(m_axi_dram_arburst), .arlock_o(m_axi_dram_arlock), .arcache_o(m_axi_dram_arcache),
    .arprot_o(m_axi_dram_arprot), .arqos_o(m_axi_dram_arqos), .arvalid_o(m_axi_dram_arvalid),
    .arready_i(m_axi_dram_arready), .rid_i(m_axi_dram_rid), .rdata_i(m_axi_dram_rdata),
    .rresp_i(m_axi_dram_rresp), .rlast_i(m_axi_dram_rlast), .rvalid_i(m_axi_dram_rvalid),
    .rready_o(m_axi_dram_rready)
  );

  if (EmulateNvm != 0) begin : gen_emulator
    logic unused_cell_read;

    tandem_media_emulator #(
      .DataWidth(DataWidth), .MediaLineBytes(MediaLineBytes), .AddrBits($clog2(NvmBytes)),
      .Banks(NvmBanks)
    ) u_emulator (
      .clk_i(clk), .rst_i(rst), .timing_i(nvm_timing),
      .req_valid_i(nvm_req_valid), .req_ready_o(nvm_req_ready), .req_i(nvm_req),
      .wdata_valid_i(nvm_wdata_valid), .wdata_ready_o(nvm_wdata_ready),
      .rsp_valid_o(nvm_rsp_valid), .rsp_ready_i(nvm_rsp_ready), .rsp_o(nvm_rsp),
      .rdata_o(nvm_rdata), .ack_valid_o(nvm_ack_valid), .ack_ready_i(nvm_ack_ready),
      .ack_o(nvm_ack), .cell_read_o(unused_cell_read),
      .cell_write_o(nvm_cell_write), .cell_addr_o(nvm_cell_addr),
      .store_req_valid_o(store_req_valid), .store_req_ready_i(store_req_ready),
      .store_req_o(store_req), .store_wdata_valid_o(store_wdata_valid),
      .store_wdata_ready_i(store_wdata_ready), .store_rsp_valid_i(store_rsp_valid),
      .store_rsp_i(store_rsp), .store_rdata_i(store_rdata), .store_ack_valid_i(store_ack_valid),
      .store_ack_i(store_ack)
    );
    assign {store_rsp_ready, store_ack_ready} = '1;
  end else begin : gen_direct
    assign {store_req_valid, store_req, nvm_req_ready} = {nvm_req_valid, nvm_req, store_req_ready};
    assign {store_wdata_valid, nvm_wdata_ready}        = {nvm_wdata_valid, store_wdata_ready};
    assign {nvm_rsp_valid, nvm_rsp}                    = {store_rsp_valid, store_rsp};
    assign {nvm_ack_valid, nvm_ack}                    = {store_ack_valid, store_ack};
    assign {store_rsp_ready, store_ack_ready}          = {nvm_rsp_ready, nvm_ack_ready};
    assign nvm_rdata                                   = store_rdata;

    // What buffers the medium has is not known, so every write is taken to reach the cells.
    assign nvm_cell_write = nvm_req_valid && nvm_req_ready && nvm_req.write;
    assign nvm_cell_addr  = nvm_req.addr;

    logic unused_timing;
    assign unused_timing = ^nvm_timing;
  end

  tandem_media_axi #(
    .AddrWidth(AddrWidth), .DataWidth(DataWidth), .IdWidth(IdWidth),
    .MediaLineBytes(MediaLineBytes), .Outstanding(MediaPending), .Base(NvmBase)
  ) u_nvm (
    .clk_i(clk), .rst_i(rst),
    .req_valid_i(store_req_valid), .req_ready_o(store_req_ready), .req_i(store_req),
    .wdata_valid_i(store_wdata_valid), .wdata_ready_o(store_wdata_ready), .wdata_i(nvm_wdata),
    .wstrb_i(nvm_wstrb), .wlast_i(nvm_wlast),
    .rsp_valid_o(store_rsp_valid), .rsp_ready_i(store_rsp_ready), .rsp_o(store_rsp),
    .rdata_o(store_rdata), .ack_valid_o(store_ack_valid), .ack_ready_i(store_ack_ready),
    .ack_o(store_ack),
    .awid_o(m_axi_nvm_awid), .awaddr_o(m_axi_nvm_awaddr), .awlen_o(m_axi_nvm_awlen),
    .awsize_o(m_axi_nvm_awsize), .awburst_o(m_axi_nvm_awburst), .awlock_o(m_axi_nvm_awlock),
    .awcache_o(m_axi_nvm_awcache), .awprot_o(m_axi_nvm_awprot), .awqos_o(m_axi_nvm_awqos),
    .awvalid_o(m_axi_nvm_awvalid), .awready_i(m_axi_nvm_awready), .wdata_o(m_axi_nvm_wdata),
    .wstrb_o(m_axi_nvm_wstrb), .wlast_o(m_axi_nvm_wlast), .wvalid_o(m_axi_nvm_wvalid),
    .wready_i(m_axi_nvm_wready), .bid_i(m_axi_nvm_bid), .bresp_i(m_axi_nvm_bresp),
    .bvalid_i(m_axi_nvm_bvalid), .bready_o(m_axi_nvm_bready), .arid_o(m_axi_nvm_arid),
    .araddr_o(m_axi_nvm_araddr), .arlen_o(m_axi_nvm_arlen), .arsize_o(m_axi_nvm_arsize),
    .arburst_o(m_axi_nvm_arburst), .arlock_o(m_axi_nvm_arlock), .arcache_o(m_axi_nvm_arcache),
    .arprot_o(m_axi_nvm_arprot), .arqos_o(m_axi_nvm_arqos), .arvalid_o(m_axi_nvm_arvalid),
    .arready_i(m_axi_nvm_arready), .rid_i(m_axi_nvm_rid), .rdata_i(m_axi_nvm_rdata),
    .rresp_i(m_axi_nvm_rresp), .rlast_i(m_axi_nvm_rlast), .rvalid_i(m_axi_nvm_rvalid),
    .rready_o(m_axi_nvm_rready)
  );

  logic unused_inputs;
  assign unused_inputs = ^{
    s_axi_awlock, s_axi_awcache, s_axi_awprot, s_axi_awqos, s_axi_wlast,
    s_axi_arlock, s_axi_arcache, s_axi_arprot, s_axi_arqos
  };

endmodule
