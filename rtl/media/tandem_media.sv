// Joins the two tiers to the sources: a queue for each tier, one bus that fetches write data, and
// one bus each for read words and write acknowledgements. NVM requests come from the scheduler,
// with the wear leveler's queue before it, so theirs here is short.
//
// DRAM cannot be stalled, so its answers go first. If that keeps NVM's waiting for long, `yield_o`
// stops new commits until DRAM leaves a gap.
module tandem_media
  import tandem_pkg::*;
#(
  parameter int NumPorts  = 2,
  parameter int DataWidth = 128,
  parameter int Depth     = 32,
  parameter int Reserved  = 10
) (
  input  logic                   clk_i,
  input  logic                   rst_i,

  input  logic                   dram_push_i,
  input  req_t                   dram_req_i,
  output logic                   dram_room_o,
  output logic                   dram_senior_room_o,
  input  logic                   nvm_push_i,
  input  req_t                   nvm_req_i,
  input  logic                   nvm_part_valid_i,
  input  part_t                  nvm_part_i,
  output logic                   nvm_room_o,
  output logic                   yield_o,

  // Every source but the table answers another's fetch with zeros, which a RAM gives for nothing.
  output logic                   fetch_valid_o,
  output fetch_t                 fetch_o,
  input  logic [DataWidth-1:0]   port_data_i[NumPorts],
  input  logic [DataWidth/8-1:0] port_strb_i[NumPorts],
  input  logic [DataWidth-1:0]   copy_data_i,
  input  logic [DataWidth-1:0]   wear_data_i,
  input  logic                   wear_byte_i,  // only the first byte of that word is written
  input  logic [DataWidth-1:0]   table_data_i,
  input  logic [DataWidth/8-1:0] table_strb_i,

  output logic                   rsp_valid_o,
  output rsp_t                   rsp_o,
  output logic [DataWidth-1:0]   rsp_data_o,
  output logic                   ack_valid_o,
  output ack_t                   ack_o,

  // These follow the answer by a cycle.
  output logic [1:0]             read_done_o,   // a tenant's request, by tier
  output logic [1:0]             write_done_o,
  output logic                   table_error_o,
  output logic                   copy_error_o,

  // The core's own ports, under their own names.
  output logic                   dram_req_valid,
  input  logic                   dram_req_ready,
  output req_t                   dram_req,
  output logic                   dram_wdata_valid,
  input  logic                   dram_wdata_ready,
  output logic [DataWidth-1:0]   dram_wdata,
  output logic [DataWidth/8-1:0] dram_wstrb,
  output logic                   dram_wlast,
  input  logic                   dram_rsp_valid,
  input  rsp_t                   dram_rsp,
  input  logic [DataWidth-1:0]   dram_rdata,
  input  logic                   dram_ack_valid,
  input  ack_t                   dram_ack,

  output logic                   nvm_req_valid,
  input  logic                   nvm_req_ready,
  output req_t                   nvm_req,
  output logic                   nvm_wdata_valid,
  input  logic                   nvm_wdata_ready,
  output logic [DataWidth-1:0]   nvm_wdata,
  output logic [DataWidth/8-1:0] nvm_wstrb,
  output logic                   nvm_wlast,
  input  logic                   nvm_rsp_valid,
  output logic                   nvm_rsp_ready,
  input  rsp_t                   nvm_rsp,
  input  logic [DataWidth-1:0]   nvm_rdata,
  input  logic                   nvm_ack_valid,
  output logic                   nvm_ack_ready,
  input  ack_t                   nvm_ack
);

  localparam int PatienceBits = 5;
  localparam int NvmDepth     = 8;

  logic [1:0]             fetch_valid, fetch_grant;
  fetch_t                 fetches[2];
  logic                   fetch_tier, from_tenant_q, from_table_q, unused_room;
  logic [DataWidth-1:0]   data;
  logic [DataWidth/8-1:0] strb;

  tandem_media_queue #(
    .DataWidth(DataWidth), .Depth(Depth), .Reserved(Reserved), .FallThrough(1'b1)
  ) u_dram (
    .clk_i, .rst_i, .push_i(dram_push_i), .req_i(dram_req_i),
    .part_valid_i(dram_push_i), .part_i(whole_part(dram_req_i)), .room_o(dram_room_o),
    .senior_room_o(dram_senior_room_o), .fetch_valid_o(fetch_valid[0]),
    .fetch_grant_i(fetch_grant[0]), .fetch_o(fetches[0]), .fetch_data_i(data), .fetch_strb_i(strb),
    .req_valid_o(dram_req_valid), .req_ready_i(dram_req_ready), .req_o(dram_req),
    .wdata_valid_o(dram_wdata_valid), .wdata_ready_i(dram_wdata_ready), .wdata_o(dram_wdata),
    .wstrb_o(dram_wstrb), .wlast_o(dram_wlast)
  );

  tandem_media_queue #(
    .DataWidth(DataWidth), .Depth(NvmDepth), .Reserved(0), .FallThrough(1'b0)
  ) u_nvm (
    .clk_i, .rst_i, .push_i(nvm_push_i), .req_i(nvm_req_i),
    .part_valid_i(nvm_part_valid_i), .part_i(nvm_part_i), .room_o(unused_room),
    .senior_room_o(nvm_room_o), .fetch_valid_o(fetch_valid[1]),
    .fetch_grant_i(fetch_grant[1]), .fetch_o(fetches[1]), .fetch_data_i(data), .fetch_strb_i(strb),
    .req_valid_o(nvm_req_valid), .req_ready_i(nvm_req_ready), .req_o(nvm_req),
    .wdata_valid_o(nvm_wdata_valid), .wdata_ready_i(nvm_wdata_ready), .wdata_o(nvm_wdata),
    .wstrb_o(nvm_wstrb), .wlast_o(nvm_wlast)
  );

  tandem_arbiter #(.Width(2)) u_fetch (
    .clk_i, .rst_i, .request_i(fetch_valid), .advance_i(fetch_valid_o), .grant_o(fetch_grant),
    .index_o(fetch_tier)
  );

  assign fetch_valid_o = |fetch_valid;
  assign fetch_o       = fetches[fetch_tier];

  always_comb begin
    data = copy_data_i | wear_data_i | (from_table_q ? table_data_i : '0);
    strb = from_table_q ? table_strb_i : from_tenant_q ? '0 : wear_byte_i ? 1 : '1;
    for (int p = 0; p < NumPorts; p++) begin
      data |= port_data_i[p];
      strb |= port_strb_i[p];
    end
  end

  assign nvm_rsp_ready = !dram_rsp_valid;
  assign rsp_valid_o   = dram_rsp_valid || nvm_rsp_valid;
  assign rsp_o         = dram_rsp_valid ? dram_rsp : nvm_rsp;
  assign rsp_data_o    = dram_rsp_valid ? dram_rdata : nvm_rdata;

  assign nvm_ack_ready = !dram_ack_valid;
  assign ack_valid_o   = dram_ack_valid || nvm_ack_valid;
  assign ack_o         = dram_ack_valid ? dram_ack : nvm_ack;

  logic [PatienceBits:0] blocked_q;
  logic                  blocked;

  assign blocked = (nvm_rsp_valid && !nvm_rsp_ready) || (nvm_ack_valid && !nvm_ack_ready);
  assign yield_o = blocked_q[PatienceBits];

  function automatic logic error_for(source_t source);
    return (rsp_valid_o && rsp_o.error && rsp_o.tag.source == source) ||
           (ack_valid_o && ack_o.error && ack_o.tag.source == source);
  endfunction

  always_ff @(posedge clk_i) begin
    from_tenant_q <= is_tenant(fetch_o.tag.source);
    from_table_q  <= fetch_o.tag.source == SourceTable;
    if (!blocked) blocked_q <= '0;
    else if (!yield_o) blocked_q <= blocked_q + 1'b1;

    read_done_o   <= rsp_valid_o && rsp_o.last && is_tenant(rsp_o.tag.source) ?
                     {nvm_rsp_ready, !nvm_rsp_ready} : '0;
    write_done_o  <= ack_valid_o && is_tenant(ack_o.tag.source) ?
                     {nvm_ack_ready, !nvm_ack_ready} : '0;
    table_error_o <= error_for(SourceTable);
    copy_error_o  <= error_for(SourceCopy);

    if (rst_i) begin
      blocked_q     <= '0;
      read_done_o   <= '0;
      write_done_o  <= '0;
      table_error_o <= 1'b0;
      copy_error_o  <= 1'b0;
    end
  end

endmodule
