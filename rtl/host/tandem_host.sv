// One tenant's AXI4 subordinate port. Reads and writes are two independent requesters, 0 and 1.
//
// Everything that a tenant can hold up (addresses without data, responses not taken, requests that
// were refused) waits in here. No output depends combinationally on an AXI input.
module tandem_host
  import tandem_pkg::*;
#(
  parameter int          AddrWidth      = 32,
  parameter int          DataWidth      = 128,
  parameter int          IdWidth        = 4,
  parameter int          Outstanding    = 16,
  parameter int          PageBytes      = 4096,
  parameter int          MediaLineBytes = 256,
  parameter int          PageBits       = 14,
  parameter logic [63:0] VolatileBase   = 64'h0,
  parameter logic [63:0] PersistBase    = 64'h8000_0000,
  parameter source_t     Source         = '0
) (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   failed_i,

  input  logic                   arvalid_i,
  output logic                   arready_o,
  input  logic [IdWidth-1:0]     arid_i,
  input  logic [AddrWidth-1:0]   araddr_i,
  input  logic [7:0]             arlen_i,
  input  logic [2:0]             arsize_i,
  input  logic [1:0]             arburst_i,

  output logic                   rvalid_o,
  input  logic                   rready_i,
  output logic [IdWidth-1:0]     rid_o,
  output logic [DataWidth-1:0]   rdata_o,
  output logic [1:0]             rresp_o,
  output logic                   rlast_o,

  input  logic                   awvalid_i,
  output logic                   awready_o,
  input  logic [IdWidth-1:0]     awid_i,
  input  logic [AddrWidth-1:0]   awaddr_i,
  input  logic [7:0]             awlen_i,
  input  logic [2:0]             awsize_i,
  input  logic [1:0]             awburst_i,

  input  logic                   wvalid_i,
  output logic                   wready_o,
  input  logic [DataWidth-1:0]   wdata_i,
  input  logic [DataWidth/8-1:0] wstrb_i,

  output logic                   bvalid_o,
  input  logic                   bready_i,
  output logic [IdWidth-1:0]     bid_o,
  output logic [1:0]             bresp_o,

  output logic [1:0]             lookup_valid_o,
  output arrival_t               read_arrival_o,
  output arrival_t               write_arrival_o,
  output lookup_t                read_lookup_o,
  output lookup_t                write_lookup_o,
  input  logic [1:0]             lookup_grant_i,
  input  reply_t                 read_reply_i,
  input  reply_t                 write_reply_i,

  // The buses that all sources share; the tag says whose turn it is.
  input  logic                   rsp_valid_i,
  input  rsp_t                   rsp_i,
  input  logic [DataWidth-1:0]   rsp_data_i,
  input  logic                   ack_valid_i,
  input  ack_t                   ack_i,
  input  logic                   fetch_valid_i,
  input  fetch_t                 fetch_i,
  output logic [DataWidth-1:0]   fetch_data_o,  // these two are zeros for another source's fetch
  output logic [DataWidth/8-1:0] fetch_strb_o
);

  localparam int SlotBits = $clog2(Outstanding);
  localparam int BeatBits = index_bits(MediaLineBytes * 8 / DataWidth);

  logic rsp, ack;
  assign rsp = rsp_valid_i && rsp_i.tag.source == Source;
  assign ack = ack_valid_i && ack_i.tag.source == Source;

  logic                read_add, read_next_error, read_done_ready, read_done_last;
  logic [SlotBits-1:0] read_add_slot, read_next_slot, read_done_slot;
  piece_t              read_piece;
  resp_e               read_resp;

  tandem_host_channel #(
    .AddrWidth(AddrWidth), .DataWidth(DataWidth), .IdWidth(IdWidth), .Outstanding(Outstanding),
    .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes), .PageBits(PageBits),
    .VolatileBase(VolatileBase), .PersistBase(PersistBase), .Write(1'b0)
  ) u_read_channel (
    .clk_i, .rst_i, .failed_i,
    .valid_i(arvalid_i), .ready_o(arready_o), .id_i(arid_i), .addr_i(araddr_i), .len_i(arlen_i),
    .size_i(arsize_i), .burst_i(arburst_i),
    .add_o(read_add), .add_slot_o(read_add_slot), .add_piece_o(read_piece), .arm_i(read_add),
    .lookup_valid_o(lookup_valid_o[0]), .lookup_o(read_lookup_o),
    .lookup_grant_i(lookup_grant_i[0]), .reply_i(read_reply_i),
    .finish_i(rsp && rsp_i.last), .error_i(rsp && rsp_i.error),
    .finish_slot_i(SlotBits'(rsp_i.tag.slot)),
    .next_slot_o(read_next_slot), .next_error_o(read_next_error),
    .done_valid_o(rvalid_o), .done_ready_i(read_done_ready),
    .done_slot_o(read_done_slot), .done_id_o(rid_o), .done_last_o(read_done_last),
    .done_resp_o(read_resp)
  );

  assign read_arrival_o = '{valid: read_add, slot: slot_t'(read_add_slot)};

  tandem_host_read #(
    .DataWidth(DataWidth), .Outstanding(Outstanding), .MediaLineBytes(MediaLineBytes)
  ) u_read (
    .clk_i, .add_i(read_add), .add_slot_i(read_add_slot), .add_piece_i(read_piece),
    .word_valid_i(rsp), .word_slot_i(SlotBits'(rsp_i.tag.slot)),
    .word_beat_i(BeatBits'(rsp_i.beat)), .word_i(rsp_data_i),
    .next_slot_i(read_next_slot), .next_error_i(read_next_error),
    .done_valid_i(rvalid_o), .done_ready_o(read_done_ready),
    .done_slot_i(read_done_slot), .done_last_i(read_done_last), .done_resp_i(read_resp),
    .rready_i, .rdata_o, .rlast_o
  );

  logic                write_add, write_complete, write_done, write_done_last, unused_next_error;
  logic [SlotBits-1:0] write_add_slot, unused_next_slot, unused_done_slot;
  piece_t              write_piece;
  resp_e               write_resp;

  tandem_host_channel #(
    .AddrWidth(AddrWidth), .DataWidth(DataWidth), .IdWidth(IdWidth), .Outstanding(Outstanding),
    .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes), .PageBits(PageBits),
    .VolatileBase(VolatileBase), .PersistBase(PersistBase), .Write(1'b1)
  ) u_write_channel (
    .clk_i, .rst_i, .failed_i,
    .valid_i(awvalid_i), .ready_o(awready_o), .id_i(awid_i), .addr_i(awaddr_i), .len_i(awlen_i),
    .size_i(awsize_i), .burst_i(awburst_i),
    .add_o(write_add), .add_slot_o(write_add_slot), .add_piece_o(write_piece),
    .arm_i(write_complete),
    .lookup_valid_o(lookup_valid_o[1]), .lookup_o(write_lookup_o),
    .lookup_grant_i(lookup_grant_i[1]), .reply_i(write_reply_i),
    .finish_i(ack), .error_i(ack && ack_i.error), .finish_slot_i(SlotBits'(ack_i.tag.slot)),
    .next_slot_o(unused_next_slot), .next_error_o(unused_next_error), .done_valid_o(write_done),
    .done_ready_i(bready_i || !write_done_last), .done_slot_o(unused_done_slot),
    .done_id_o(bid_o), .done_last_o(write_done_last), .done_resp_o(write_resp)
  );

  assign write_arrival_o = '{valid: write_add, slot: slot_t'(write_add_slot)};

  tandem_host_write #(
    .DataWidth(DataWidth), .Outstanding(Outstanding), .MediaLineBytes(MediaLineBytes)
  ) u_write (
    .clk_i, .rst_i, .add_i(write_add), .add_slot_i(write_add_slot), .add_piece_i(write_piece),
    .complete_o(write_complete), .wvalid_i, .wready_o, .wdata_i, .wstrb_i,
    .fetch_i(fetch_valid_i), .fetch_own_i(fetch_i.tag.source == Source),
    .fetch_slot_i(SlotBits'(fetch_i.tag.slot)), .fetch_beat_i(BeatBits'(fetch_i.beat)),
    .fetch_data_o, .fetch_strb_o
  );

  assign rresp_o  = read_resp;
  assign bresp_o  = write_resp;
  assign bvalid_o = write_done && write_done_last;

  logic unused_upper_bits;
  assign unused_upper_bits = ^{rsp_i, ack_i, fetch_i};

endmodule
