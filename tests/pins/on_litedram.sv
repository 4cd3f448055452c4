// The adapter and the real LiteDRAM, down to its DFI. pin_bench.py puts this in the place of
// tandem_axi's DRAM port, so that the NVM keeps its AXI port, with all the faults that it can have.
module on_litedram
  import tandem_pkg::*;
  import litedram_pkg::*;
#(
  parameter int Lanes      = 2,
  parameter int WriteBatch = 0
) (
  input  logic                    clk,
  input  logic                    rst,
  input  logic                    dram_req_valid,
  output logic                    dram_req_ready,
  input  req_t                    dram_req,
  input  logic                    dram_wdata_valid,
  output logic                    dram_wdata_ready,
  input  logic [511:0]            dram_wdata,
  input  logic [63:0]             dram_wstrb,
  output logic                    dram_rsp_valid,
  output rsp_t                    dram_rsp,
  output logic [511:0]            dram_rdata,
  output logic                    dram_ack_valid,
  output ack_t                    dram_ack,
  output logic [32*DfiPhases-1:0] dfi_commands,
  output logic [511:0]            dfi_wrdata,
  output logic [63:0]             dfi_wrmask,
  input  logic [511:0]            dfi_rddata
);

  logic [Lanes-1:0]              valid, we;
  logic [Lanes*DramAddrBits-1:0] addr;
  logic [DramLanes-1:0]          cmd_ready, wdata_ready, rdata_valid;
  logic [511:0]                  wdata_data, rdata_data;
  logic [63:0]                   wdata_we;

  tandem_media_litedram #(
    .DataWidth(512), .Lanes(Lanes), .AddrBits(DramAddrBits), .BankShift(DramColumnBits),
    .InterleaveBits(DramInterleaveBits), .WriteBatch(WriteBatch)
  ) u_lanes (
    .clk_i(clk), .rst_i(rst),
    .req_valid_i(dram_req_valid), .req_ready_o(dram_req_ready), .req_i(dram_req),
    .wdata_valid_i(dram_wdata_valid), .wdata_ready_o(dram_wdata_ready), .wdata_i(dram_wdata),
    .wstrb_i(dram_wstrb), .rsp_valid_o(dram_rsp_valid), .rsp_o(dram_rsp), .rdata_o(dram_rdata),
    .ack_valid_o(dram_ack_valid), .ack_o(dram_ack),
    .cmd_valid_o(valid), .cmd_ready_i(Lanes'(cmd_ready)), .cmd_we_o(we), .cmd_addr_o(addr),
    .wdata_ready_i(Lanes'(wdata_ready)), .wdata_data_o(wdata_data), .wdata_we_o(wdata_we),
    .rdata_valid_i(Lanes'(rdata_valid)), .rdata_data_i(rdata_data)
  );

  litedram u_litedram (
    .sys_clk(clk), .sys_rst(rst), .cmd_valid(DramLanes'(valid)), .cmd_we(DramLanes'(we)),
    .cmd_addr((DramLanes * DramAddrBits)'(addr)), .*
  );

endmodule
