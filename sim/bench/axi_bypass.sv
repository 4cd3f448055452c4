// What stands in the core's place under `dram-only`: the least that joins the tenants' AXI ports to
// one medium. It takes their requests in turn, and leaves the addresses as they are.
//
// Latency: one cycle each way. Throughput: one word a cycle. It assumes the testbench's tenants:
// bursts are of whole words within a media line, read IDs fit a slot, and responses are always
// taken. A write is answered once the medium has accepted it, since every later request sees it.
module axi_bypass
  import tandem_pkg::*;
#(
  parameter int NumPorts  = 4,
  parameter int DataWidth = 512,
  parameter int AddrWidth = 64,
  parameter int IdWidth   = 8
) (
  input  logic                          clk_i,
  input  logic                          rst_i,

  // The ports, concatenated. They share the read data.
  input  logic [NumPorts*IdWidth-1:0]   awid_i,
  input  logic [NumPorts*AddrWidth-1:0] awaddr_i,
  input  logic [NumPorts*8-1:0]         awlen_i,
  input  logic [NumPorts-1:0]           awvalid_i,
  output logic [NumPorts-1:0]           awready_o,
  input  logic [NumPorts*DataWidth-1:0] wdata_i,
  input  logic [NumPorts-1:0]           wvalid_i,
  output logic [NumPorts-1:0]           wready_o,
  output logic [NumPorts*IdWidth-1:0]   bid_o,
  output logic [NumPorts-1:0]           bvalid_o,
  input  logic [NumPorts*IdWidth-1:0]   arid_i,
  input  logic [NumPorts*AddrWidth-1:0] araddr_i,
  input  logic [NumPorts*8-1:0]         arlen_i,
  input  logic [NumPorts-1:0]           arvalid_i,
  output logic [NumPorts-1:0]           arready_o,
  output logic [NumPorts*IdWidth-1:0]   rid_o,
  output logic [DataWidth-1:0]          rdata_o,
  output logic [NumPorts-1:0]           rlast_o,
  output logic [NumPorts-1:0]           rvalid_o,

  // The medium, as tandem_pkg describes one.
  output logic                          req_valid_o,
  input  logic                          req_ready_i,
  output req_t                          req_o,
  output logic                          wdata_valid_o,
  input  logic                          wdata_ready_i,
  output logic [DataWidth-1:0]          wdata_o,
  input  logic                          rsp_valid_i,
  input  rsp_t                          rsp_i,
  input  logic [DataWidth-1:0]          rdata_i
);

  localparam int Channels = 2 * NumPorts;  // each port's reads, then its writes
  localparam int PortBits = $clog2(NumPorts);

  typedef struct packed {
    logic [IdWidth-1:0] id;
    addr_t              addr;
    beat_t              len;
  } burst_t;

  burst_t               bursts[Channels], burst;
  logic [DataWidth-1:0] words[NumPorts];
  logic [Channels-1:0]  waiting, full, grant, held_q;
  logic [NumPorts-1:0]  word_valid;
  logic [PortBits-1:0]  port;
  logic                 write;

  for (genvar c = 0; c < Channels; c++) begin : gen_channel
    localparam int P     = c / 2;
    localparam bit Write = c % 2 == 1;

    burst_t     offered;
    logic [1:0] level;

    assign offered = '{
      id:   Write ? awid_i[P*IdWidth+:IdWidth] : arid_i[P*IdWidth+:IdWidth],
      addr: addr_t'(Write ? awaddr_i[P*AddrWidth+:AddrWidth] : araddr_i[P*AddrWidth+:AddrWidth]),
      len:  Write ? awlen_i[P*8+:8] : arlen_i[P*8+:8]
    };
    assign full[c] = level == 2;

    tandem_fifo #(.Width($bits(burst_t)), .Depth(2)) u_bursts (
      .clk_i, .rst_i, .push_i((Write ? awvalid_i[P] : arvalid_i[P]) && !full[c]), .data_i(offered),
      .level_o(level), .valid_o(waiting[c]), .ready_i(grant[c] && req_ready_i), .data_o(bursts[c])
    );
  end

  for (genvar p = 0; p < NumPorts; p++) begin : gen_port
    logic [1:0] level;

    assign arready_o[p] = !full[2*p];
    assign awready_o[p] = !full[2*p+1];
    assign wready_o[p]  = level != 2;

    tandem_fifo #(.Width(DataWidth), .Depth(2)) u_words (
      .clk_i, .rst_i, .push_i(wvalid_i[p] && wready_o[p]), .data_i(wdata_i[p*DataWidth+:DataWidth]),
      .level_o(level), .valid_o(word_valid[p]), .ready_i(grant[2*p+1] && wdata_ready_i),
      .data_o(words[p])
    );
  end

  // A request that is on offer stays so until the medium has all of it.
  tandem_arbiter #(.Width(Channels)) u_arbiter (
    .clk_i, .rst_i, .request_i(|held_q ? held_q : waiting),
    .advance_i(req_valid_o && req_ready_i), .grant_o(grant), .index_o({port, write})
  );

  assign burst         = bursts[{port, write}];
  assign req_valid_o   = |waiting;
  assign wdata_valid_o = write && word_valid[port];
  assign wdata_o       = words[port];
  assign req_o         = '{
    addr: burst.addr, len: burst.len, write: write, durable: 1'b0,
    tag: '{source: source_t'(port), slot: slot_t'(burst.id)}
  };

  always_ff @(posedge clk_i) begin
    held_q   <= req_ready_i ? '0 : grant;
    bvalid_o <= NumPorts'(req_valid_o && req_ready_i && write) << port;
    bid_o    <= {NumPorts{burst.id}};
    rvalid_o <= NumPorts'(rsp_valid_i) << rsp_i.tag.source;
    rid_o    <= {NumPorts{IdWidth'(rsp_i.tag.slot)}};
    rlast_o  <= {NumPorts{rsp_i.last}};
    if (rsp_valid_i) rdata_o <= rdata_i;
    if (rst_i) {held_q, bvalid_o, rvalid_o} <= '0;
  end

  logic unused_bits;
  assign unused_bits = ^{awaddr_i, araddr_i, rsp_i};

endmodule
