// Puts a tier on an AXI4 manager port.
//
// All traffic uses ID 0, so reads stay in order among themselves, and so do writes. AXI orders
// nothing between the two, so a read waits for the B of any earlier write to its media line, and a
// write for the data of any earlier read. A durable write is marked non-bufferable.
//
// Latency: two cycles to AR or AW. Throughput: one request and one word each way a cycle.
module tandem_media_axi
  import tandem_pkg::*;
#(
  parameter int          AddrWidth      = 32,
  parameter int          DataWidth      = 128,
  parameter int          IdWidth        = 4,
  parameter int          MediaLineBytes = 256,
  parameter int          Outstanding    = 16,  // reads, and as many writes
  parameter logic [63:0] Base           = 64'h0
) (
  input  logic                   clk_i,
  input  logic                   rst_i,

  // The media interface, as in tandem_media_contract
  input  logic                   req_valid_i,
  output logic                   req_ready_o,
  input  req_t                   req_i,
  input  logic                   wdata_valid_i,
  output logic                   wdata_ready_o,
  input  logic [DataWidth-1:0]   wdata_i,
  input  logic [DataWidth/8-1:0] wstrb_i,
  input  logic                   wlast_i,
  output logic                   rsp_valid_o,
  input  logic                   rsp_ready_i,
  output rsp_t                   rsp_o,
  output logic [DataWidth-1:0]   rdata_o,
  output logic                   ack_valid_o,
  input  logic                   ack_ready_i,
  output ack_t                   ack_o,

  // The AXI4 manager
  output logic [IdWidth-1:0]     awid_o,
  output logic [AddrWidth-1:0]   awaddr_o,
  output logic [7:0]             awlen_o,
  output logic [2:0]             awsize_o,
  output logic [1:0]             awburst_o,
  output logic                   awlock_o,
  output logic [3:0]             awcache_o,
  output logic [2:0]             awprot_o,
  output logic [3:0]             awqos_o,
  output logic                   awvalid_o,
  input  logic                   awready_i,
  output logic [DataWidth-1:0]   wdata_o,
  output logic [DataWidth/8-1:0] wstrb_o,
  output logic                   wlast_o,
  output logic                   wvalid_o,
  input  logic                   wready_i,
  input  logic [IdWidth-1:0]     bid_i,
  input  logic [1:0]             bresp_i,
  input  logic                   bvalid_i,
  output logic                   bready_o,
  output logic [IdWidth-1:0]     arid_o,
  output logic [AddrWidth-1:0]   araddr_o,
  output logic [7:0]             arlen_o,
  output logic [2:0]             arsize_o,
  output logic [1:0]             arburst_o,
  output logic                   arlock_o,
  output logic [3:0]             arcache_o,
  output logic [2:0]             arprot_o,
  output logic [3:0]             arqos_o,
  output logic                   arvalid_o,
  input  logic                   arready_i,
  input  logic [IdWidth-1:0]     rid_i,
  input  logic [DataWidth-1:0]   rdata_i,
  input  logic [1:0]             rresp_i,
  input  logic                   rlast_i,
  input  logic                   rvalid_i,
  output logic                   rready_o
);

  localparam int HashBits = 8;

  function automatic logic [HashBits-1:0] hash_of(addr_t addr);
    addr_t line = addr >> $clog2(MediaLineBytes);
    return HashBits'(line) ^ HashBits'(line >> HashBits);
  endfunction

  logic                 valid_q, issue;
  req_t                 req_q;
  logic [HashBits-1:0]  hash_q;
  logic                 being_read, being_written, reads_full, writes_full;
  logic [AddrWidth-1:0] addr_q;
  beat_t                len_q, beat_q;
  logic                 durable_q;
  tag_t                 read_tag, write_tag;

  logic address_free;
  assign address_free = (!arvalid_o || arready_i) && (!awvalid_o || awready_i);
  assign issue        = valid_q && address_free &&
                        (req_q.write ? !being_read && !writes_full : !being_written && !reads_full);
  assign req_ready_o  = !valid_q || issue;

  // R and B are registered here, so that no input of the port reaches an output of it.
  logic r_held_q, r_last_q, r_error_q, b_held_q, b_error_q;

  tandem_media_axi_pending #(.Depth(Outstanding), .HashBits(HashBits)) u_reads (
    .clk_i, .rst_i, .hash_i(hash_q), .holds_o(being_read), .push_i(issue && !req_q.write),
    .tag_i(req_q.tag), .full_o(reads_full), .pop_i(rsp_valid_o && rsp_ready_i && r_last_q),
    .tag_o(read_tag)
  );

  tandem_media_axi_pending #(.Depth(Outstanding), .HashBits(HashBits)) u_writes (
    .clk_i, .rst_i, .hash_i(hash_q), .holds_o(being_written), .push_i(issue && req_q.write),
    .tag_i(req_q.tag), .full_o(writes_full), .pop_i(ack_valid_o && ack_ready_i), .tag_o(write_tag)
  );

  assign rready_o    = !r_held_q || rsp_ready_i;
  assign rsp_valid_o = r_held_q;
  assign rsp_o       = '{tag: read_tag, beat: beat_q, last: r_last_q, error: r_error_q};
  assign bready_o    = !b_held_q || ack_ready_i;
  assign ack_valid_o = b_held_q;
  assign ack_o       = '{tag: write_tag, error: b_error_q};

  always_ff @(posedge clk_i) begin
    if (req_ready_o) begin
      valid_q <= req_valid_i;
      req_q   <= req_i;
      hash_q  <= hash_of(req_i.addr);
    end
    if (address_free) begin
      arvalid_o <= issue && !req_q.write;
      awvalid_o <= issue && req_q.write;
      addr_q    <= AddrWidth'(Base + 64'(req_q.addr));
      len_q     <= req_q.len;
      durable_q <= req_q.durable;
    end

    if (rready_o) {r_held_q, r_last_q, r_error_q} <= {rvalid_i, rlast_i, rresp_i[1]};
    if (rready_o) rdata_o <= rdata_i;
    if (bready_o) {b_held_q, b_error_q} <= {bvalid_i, bresp_i[1]};
    if (rsp_valid_o && rsp_ready_i) begin
      beat_q <= r_last_q ? '0 : (beat_q + 1'b1) & beat_t'(MediaLineBytes * 8 / DataWidth - 1);
    end

    if (rst_i) begin
      valid_q   <= 1'b0;
      arvalid_o <= 1'b0;
      awvalid_o <= 1'b0;
      r_held_q  <= 1'b0;
      b_held_q  <= 1'b0;
      beat_q    <= '0;
    end
  end

  localparam logic [2:0] Size = 3'($clog2(DataWidth / 8));

  assign {awid_o, awlock_o, awprot_o, awqos_o} = '0;
  assign {awaddr_o, awlen_o, awsize_o, awburst_o} = {addr_q, len_q, Size, BurstIncr};
  assign awcache_o = {3'b001, !durable_q};

  assign {arid_o, arlock_o, arprot_o, arqos_o} = '0;
  assign {araddr_o, arlen_o, arsize_o, arburst_o} = {addr_q, len_q, Size, BurstIncr};
  assign arcache_o = 4'b0011;

  // Write data waits until its address is on offer. A subordinate that turns to a write on seeing
  // WVALID would otherwise never answer the read that the address is waiting for.
  logic [$clog2(Outstanding):0] addressed_q;
  logic                         addressed, finished;

  assign addressed     = issue && req_q.write;
  assign finished      = wvalid_o && wready_i && wlast_i;
  assign wvalid_o      = wdata_valid_i && addressed_q != 0;
  assign wdata_ready_o = wready_i && addressed_q != 0;
  assign wdata_o       = wdata_i;
  assign wstrb_o       = wstrb_i;
  assign wlast_o       = wlast_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) addressed_q <= '0;
    else if (addressed && !finished) addressed_q <= addressed_q + 1'b1;
    else if (finished && !addressed) addressed_q <= addressed_q - 1'b1;
  end

  logic unused_inputs;
  assign unused_inputs = ^{bid_i, rid_i, bresp_i[0], rresp_i[0]};

endmodule
