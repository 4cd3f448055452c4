// Tandem on the native ports of one LiteDRAM crossbar, in its clock domain. The NVM is the timing
// emulator on a second slice of that DRAM, or an SPI MRAM or FRAM. A build with both follows
// `use_spi`, which may change only in reset. The tenants' ports are those of tandem_axi.
//
// After a drain, hold `rst` until LiteDRAM has finished the commands that it took.
module tandem_litedram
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
  parameter logic [63:0] NvmBase        = DramBase + DramBytes,
  parameter int          PortWidth      = DataWidth,
  parameter int          PortAddrBits   = 24,
  parameter int          BankShift      = 7,
  parameter int          Lanes          = 2,
  parameter int          WriteBatch     = 0,
  parameter int          EmulateNvm     = 1,
  parameter int          SpiNvm         = 0,
  parameter int          SpiHalfPeriod  = 2,
  parameter int          SpiWakeCycles  = 40_000,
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

  // Tie each native port's wdata.valid and rdata.ready high. DRAM's share their write data.
  output logic [Lanes-1:0]              dram_cmd_valid,
  input  logic [Lanes-1:0]              dram_cmd_ready,
  output logic [Lanes-1:0]              dram_cmd_we,
  output logic [Lanes*PortAddrBits-1:0] dram_cmd_addr,
  input  logic [Lanes-1:0]              dram_wdata_taken,
  output logic [PortWidth-1:0]          dram_wdata_data,
  output logic [PortWidth/8-1:0]        dram_wdata_we,
  input  logic [Lanes-1:0]              dram_rdata_valid,
  output logic                          store_cmd_valid,
  input  logic                          store_cmd_ready,
  output logic                          store_cmd_we,
  output logic [PortAddrBits-1:0]       store_cmd_addr,
  input  logic                          store_wdata_taken,
  output logic [PortWidth-1:0]          store_wdata_data,
  output logic [PortWidth/8-1:0]        store_wdata_we,
  input  logic                          store_rdata_valid,
  input  logic [PortWidth-1:0]          rdata_data,

  // The SPI part
  input  logic       use_spi,
  output spi_state_e spi_state,
  output logic       spi_cs_n,
  output logic       spi_sck,
  output logic       spi_mosi,
  input  logic       spi_miso
);

  localparam int ChipBits = PortAddrBits + $clog2(PortWidth / 8);

  if (((EmulateNvm | SpiNvm) & ~1) != 0 || EmulateNvm + SpiNvm == 0) begin : gen_bad_nvm
    $fatal(1, "EmulateNvm and SpiNvm must each be 0 or 1, and not both 0");
  end
  if (DramBase[11:0] != 0 || !fits(DramBase, DramBytes, ChipBits)) begin : gen_bad_dram_base
    $fatal(1, "DramBase must be a multiple of 4 KiB, with DramBytes above it within the DRAM");
  end
  if (EmulateNvm != 0 && (NvmBase[11:0] != 0 || !fits(NvmBase, NvmBytes, ChipBits) ||
      (NvmBase < DramBase + DramBytes && DramBase < NvmBase + NvmBytes))) begin : gen_bad_nvm_base
    $fatal(1, "NvmBase must be a multiple of 4 KiB, with NvmBytes of free DRAM above it");
  end
  if (EmulateNvm == 0 && NvmBytes > 64'd16 << 20) begin : gen_bad_spi_size
    $fatal(1, "NvmBytes must be the SPI part's size, at most 16 MiB");
  end

  // An NVM back end's side of the media interface.
  typedef struct packed {
    logic                 req_ready;
    logic                 wdata_ready;
    logic                 rsp_valid;
    rsp_t                 rsp;
    logic [DataWidth-1:0] rdata;
    logic                 ack_valid;
    ack_t                 ack;
    logic                 cell_write;
    addr_t                cell_addr;
  } back_end_t;

  logic dram_req_valid, dram_req_ready, dram_wdata_valid, dram_wdata_ready;
  logic dram_rsp_valid, dram_ack_valid, nvm_req_valid, nvm_wdata_valid, nvm_rsp_ready;
  logic nvm_rsp_valid, nvm_ack_valid, nvm_ack_ready, nvm_cell_write, rsp_ready, ack_ready, on_spi;
  logic lanes_req_valid, lanes_req_ready, unused_dram_wlast, unused_nvm_wlast;

  req_t                   dram_req, lanes_req, nvm_req;
  rsp_t                   dram_rsp, nvm_rsp;
  ack_t                   dram_ack, nvm_ack;
  addr_t                  nvm_cell_addr;
  logic [DataWidth-1:0]   dram_wdata, dram_rdata, nvm_wdata, nvm_rdata;
  logic [DataWidth/8-1:0] dram_wstrb, nvm_wstrb;
  nvm_timing_t            nvm_timing;
  back_end_t              emulator, spi, nvm;

  assign on_spi = SpiNvm != 0 && (EmulateNvm == 0 || use_spi);
  assign nvm    = on_spi ? spi : emulator;

  function automatic req_t moved(req_t req, logic [63:0] base);
    moved      = req;
    moved.addr = addr_t'(64'(req.addr) + base);
  endfunction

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
    .HasEmulator(EmulateNvm != 0), .NvmIsRam(SpiNvm == 0)
  ) u_core (
    .media_ready(media_ready && !(on_spi && spi_state == SpiWaking)),
    .nvm_req_ready(nvm.req_ready), .nvm_wdata_ready(nvm.wdata_ready),
    .dram_wlast(unused_dram_wlast), .nvm_wlast(unused_nvm_wlast), .*
  );

  // On a chip, the core and the back ends lie too far apart to share a cycle.
  tandem_slice #(.Width($bits(req_t))) u_dram_req (
    .clk_i(clk), .rst_i(rst), .valid_i(dram_req_valid), .ready_o(dram_req_ready),
    .data_i(moved(dram_req, DramBase)), .valid_o(lanes_req_valid), .ready_i(lanes_req_ready),
    .data_o(lanes_req)
  );

  // A word could pass a failed write's answer here. But the emulator's store never fails, and after
  // an error of the SPI part nothing succeeds.
  tandem_slice #(.Width($bits(rsp_t) + DataWidth)) u_nvm_rsp (
    .clk_i(clk), .rst_i(rst), .valid_i(nvm.rsp_valid), .ready_o(rsp_ready),
    .data_i({nvm.rsp, nvm.rdata}), .valid_o(nvm_rsp_valid), .ready_i(nvm_rsp_ready),
    .data_o({nvm_rsp, nvm_rdata})
  );
  tandem_slice #(.Width($bits(ack_t))) u_nvm_ack (
    .clk_i(clk), .rst_i(rst), .valid_i(nvm.ack_valid), .ready_o(ack_ready), .data_i(nvm.ack),
    .valid_o(nvm_ack_valid), .ready_i(nvm_ack_ready), .data_o(nvm_ack)
  );

  always_ff @(posedge clk) begin
    nvm_cell_write <= nvm.cell_write && !rst;
    nvm_cell_addr  <= nvm.cell_addr;
  end

  tandem_media_litedram #(
    .DataWidth(DataWidth), .PortWidth(PortWidth), .MediaLineBytes(MediaLineBytes), .Lanes(Lanes),
    .AddrBits(PortAddrBits), .BankShift(BankShift), .WriteBatch(WriteBatch), .LaneReads(16)
  ) u_dram (
    .clk_i(clk), .rst_i(rst),
    .req_valid_i(lanes_req_valid), .req_ready_o(lanes_req_ready), .req_i(lanes_req),
    .wdata_valid_i(dram_wdata_valid), .wdata_ready_o(dram_wdata_ready), .wdata_i(dram_wdata),
    .wstrb_i(dram_wstrb), .rsp_valid_o(dram_rsp_valid), .rsp_o(dram_rsp), .rdata_o(dram_rdata),
    .ack_valid_o(dram_ack_valid), .ack_o(dram_ack),
    .cmd_valid_o(dram_cmd_valid), .cmd_ready_i(dram_cmd_ready), .cmd_we_o(dram_cmd_we),
    .cmd_addr_o(dram_cmd_addr), .wdata_ready_i(dram_wdata_taken), .wdata_data_o(dram_wdata_data),
    .wdata_we_o(dram_wdata_we), .rdata_valid_i(dram_rdata_valid), .rdata_data_i(rdata_data)
  );

  if (EmulateNvm != 0) begin : gen_emulator
    logic req_valid, req_ready, wdata_valid, wdata_ready, rsp_valid, ack_valid, unused_cell_read;
    logic early_valid, early_ready;
    req_t                 early, req;
    rsp_t                 rsp;
    ack_t                 ack;
    logic [DataWidth-1:0] rdata;

    tandem_media_emulator #(
      .DataWidth(DataWidth), .MediaLineBytes(MediaLineBytes), .AddrBits($clog2(NvmBytes)),
      .Banks(NvmBanks), .Slots(16), .Hidden(1)
    ) u_emulator (
      .clk_i(clk), .rst_i(rst), .timing_i(nvm_timing),
      .req_valid_i(nvm_req_valid && !on_spi), .req_ready_o(emulator.req_ready), .req_i(nvm_req),
      .wdata_valid_i(nvm_wdata_valid && !on_spi), .wdata_ready_o(emulator.wdata_ready),
      .rsp_valid_o(emulator.rsp_valid), .rsp_ready_i(rsp_ready), .rsp_o(emulator.rsp),
      .rdata_o(emulator.rdata), .ack_valid_o(emulator.ack_valid), .ack_ready_i(ack_ready),
      .ack_o(emulator.ack), .cell_read_o(unused_cell_read), .cell_write_o(emulator.cell_write),
      .cell_addr_o(emulator.cell_addr), .store_req_valid_o(early_valid),
      .store_req_ready_i(early_ready), .store_req_o(early), .store_wdata_valid_o(wdata_valid),
      .store_wdata_ready_i(wdata_ready), .store_rsp_valid_i(rsp_valid), .store_rsp_i(rsp),
      .store_rdata_i(rdata), .store_ack_valid_i(ack_valid), .store_ack_i(ack)
    );

    tandem_slice #(.Width($bits(req_t))) u_req (
      .clk_i(clk), .rst_i(rst), .valid_i(early_valid), .ready_o(early_ready),
      .data_i(moved(early, NvmBase)), .valid_o(req_valid), .ready_i(req_ready), .data_o(req)
    );

    tandem_media_litedram #(
      .DataWidth(DataWidth), .PortWidth(PortWidth), .MediaLineBytes(MediaLineBytes), .Lanes(1),
      .AddrBits(PortAddrBits), .BankShift(BankShift), .LaneReads(16)
    ) u_store (
      .clk_i(clk), .rst_i(rst),
      .req_valid_i(req_valid), .req_ready_o(req_ready), .req_i(req),
      .wdata_valid_i(wdata_valid), .wdata_ready_o(wdata_ready), .wdata_i(nvm_wdata),
      .wstrb_i(nvm_wstrb), .rsp_valid_o(rsp_valid), .rsp_o(rsp), .rdata_o(rdata),
      .ack_valid_o(ack_valid), .ack_o(ack),
      .cmd_valid_o(store_cmd_valid), .cmd_ready_i(store_cmd_ready), .cmd_we_o(store_cmd_we),
      .cmd_addr_o(store_cmd_addr), .wdata_ready_i(store_wdata_taken),
      .wdata_data_o(store_wdata_data), .wdata_we_o(store_wdata_we),
      .rdata_valid_i(store_rdata_valid), .rdata_data_i(rdata_data)
    );
  end else begin : gen_no_emulator
    assign emulator = '0;
    assign {store_cmd_valid, store_cmd_we, store_cmd_addr, store_wdata_data, store_wdata_we} = '0;

    logic unused_store;
    assign unused_store = ^{store_cmd_ready, store_wdata_taken, store_rdata_valid, nvm_timing};
  end

  if (SpiNvm != 0) begin : gen_spi
    tandem_media_spi #(
      .DataWidth(DataWidth), .HalfPeriod(SpiHalfPeriod), .WakeCycles(SpiWakeCycles)
    ) u_spi (
      .clk_i(clk), .rst_i(rst || !on_spi), .state_o(spi_state),
      .req_valid_i(nvm_req_valid), .req_ready_o(spi.req_ready), .req_i(nvm_req),
      .wdata_valid_i(nvm_wdata_valid), .wdata_ready_o(spi.wdata_ready), .wdata_i(nvm_wdata),
      .wstrb_i(nvm_wstrb), .rsp_valid_o(spi.rsp_valid), .rsp_ready_i(rsp_ready),
      .rsp_o(spi.rsp), .rdata_o(spi.rdata), .ack_valid_o(spi.ack_valid),
      .ack_ready_i(ack_ready), .ack_o(spi.ack),
      .cs_no(spi_cs_n), .sck_o(spi_sck), .mosi_o(spi_mosi), .miso_i(spi_miso)
    );

    assign spi.cell_write = nvm_req_valid && spi.req_ready && nvm_req.write;
    assign spi.cell_addr  = nvm_req.addr;
  end else begin : gen_no_spi
    assign spi                           = '0;
    assign spi_state                     = SpiAbsent;
    assign {spi_cs_n, spi_sck, spi_mosi} = 3'b100;

    logic unused_miso;
    assign unused_miso = spi_miso;
  end

  logic unused_inputs;
  assign unused_inputs = ^{
    s_axi_awlock, s_axi_awcache, s_axi_awprot, s_axi_awqos, s_axi_wlast,
    s_axi_arlock, s_axi_arcache, s_axi_arprot, s_axi_arqos
  };

endmodule
