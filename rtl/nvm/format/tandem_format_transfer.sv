// The leveler's own reads and writes, all of them durable, and the buffers behind them: the line
// that was last read, and the block that tandem_format_codec has made. The spare stage has
// its own: one for a line, and one each way for a note.
//
// A transfer may start while `ready_o` is high; `busy_o` is high from the next cycle until all
// have been answered. Bytes may be read only then, and come a cycle later. Transfers that are
// under way together have the same direction and payload, and go in batches of 32, so that their
// tags differ. A comparison of the two lines takes two cycles a byte, and ends in an error if they
// differ.
module tandem_format_transfer
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic                       clk_i,
  input  logic                       rst_i,

  // The transfers
  input  transfer_t                  transfer_i,
  output logic                       ready_o,
  output logic                       busy_o,
  output logic                       error_o,  // stays until `forget_error_i`
  input  logic                       forget_error_i,

  // The codec: a byte of the line, and one of the block
  input  logic                       aside_i,  // a note's
  input  logic                       read_byte_i,
  input  block_index_t               read_index_i,
  output logic [7:0]                 byte_o,
  input  logic                       write_byte_i,
  input  block_index_t               write_index_i,
  input  logic [7:0]                 byte_i,

  // The spare stage's requests, as in borrow_t, and every word that the device gives
  input  logic                       borrowed_i,
  input  logic                       zeros_i,
  input  logic                       word_i,

  // Its requests, and the device's answers. Another source's fetch gets zeros.
  output logic                       req_valid_o,
  input  logic                       req_ready_i,
  output req_t                       req_o,
  input  bus_t                       bus_i,
  input  logic [Cfg.DataWidth-1:0]   rsp_data_i,
  output logic [Cfg.DataWidth-1:0]   fetch_data_o,
  output logic [Cfg.DataWidth/8-1:0] fetch_strb_o
);

  localparam int WordBytes     = Cfg.DataWidth / 8;
  localparam int WordBits      = $clog2(WordBytes);
  localparam int LineWords     = Cfg.MediaLineBytes / WordBytes;
  localparam int BlockWords    = BlockBytes / WordBytes;
  localparam int BeatBits      = index_bits(LineWords);
  localparam int BlockBeatBits = index_bits(BlockWords);
  localparam int OffsetBits    = $clog2(Cfg.MediaLineBytes);
  localparam int PendingBits   = $bits(own_number_t) + 1;

  fetch_t                 wanted;
  logic [PendingBits-1:0] pending_q;
  logic                   start, rsp, ack, answered_q, fetch, from_buffer, one_byte;
  logic                   fetched_q, fetched_byte_q, aside_q, whole, batch_ended_q;
  own_number_t            number_q;
  payload_e               payload_q;
  logic [7:0]             value_q;
  logic [WordBits-1:0]    lane_q;
  logic [WordBytes-1:0]   lanes;
  logic [Cfg.DataWidth-1:0]   line_word, block_word;

  assign wanted  = bus_i.fetch;
  assign start   = transfer_i.read || transfer_i.write;
  assign rsp     = bus_i.rsp_valid && bus_i.rsp.tag.source == SourceWear;
  assign ack     = bus_i.ack_valid && bus_i.ack.tag.source == SourceWear;
  assign fetch   = wanted.tag.source == SourceWear;
  assign ready_o = !req_valid_o && !batch_ended_q;

  assign whole       = is_whole(wanted.tag);
  assign from_buffer = fetch && (borrowed_i ? !(whole && zeros_i) : payload_q == PayloadBuffer);
  assign one_byte    = transfer_i.write && transfer_i.payload == PayloadByte;

  typedef enum logic [1:0] {OwnLine, OtherLine, Note = 2'd3} buffer_e;

  buffer_e               filled, read;
  logic [OffsetBits:0]   compared_q;  // a byte's offset, and then which of the two lines
  logic [OffsetBits-1:0] at;          // the byte that the codec or the comparison reads
  logic [7:0]            bytes_q[2];
  logic [2:0]            comparing_q;
  logic                  read_byte, paired_q;

  assign read_byte = read_byte_i || comparing_q[0];
  assign at        = comparing_q[0] ? compared_q[OffsetBits:1] : OffsetBits'(read_index_i);
  assign filled    = borrowed_i && !is_whole(bus_i.rsp.tag) ? Note :
                     borrowed_i || aside_q ? OtherLine : OwnLine;
  assign read      = read_byte_i ? (aside_i ? Note : OwnLine) :
                     (comparing_q[0] ? compared_q[0] : borrowed_i) ? OtherLine : OwnLine;

  tandem_ram #(.Width(Cfg.DataWidth), .AddrBits($bits(buffer_e) + BeatBits)) u_line (
    .clk_i, .write_i(word_i && bus_i.rsp.tag.source == SourceWear),
    .write_addr_i({filled, BeatBits'(bus_i.rsp.beat)}), .write_data_i(rsp_data_i),
    .read_i(bus_i.fetch_valid || read_byte),
    .read_addr_i({read, read_byte ? BeatBits'(at >> WordBits) : BeatBits'(wanted.beat)}),
    .read_zero_i(!read_byte && !(from_buffer && whole)), .read_data_o(line_word)
  );

  tandem_decode #(.Width(WordBytes)) u_lanes (
    .valid_i(write_byte_i), .index_i(WordBits'(write_index_i)), .onehot_o(lanes)
  );

  tandem_ram #(.Width(Cfg.DataWidth), .AddrBits(BlockBeatBits + 1), .Lanes(WordBytes)) u_block (
    .clk_i, .write_i(lanes), .write_addr_i({aside_i, BlockBeatBits'(write_index_i >> WordBits)}),
    .write_data_i({WordBytes{byte_i}}),
    .read_i(bus_i.fetch_valid), .read_addr_i({borrowed_i, BlockBeatBits'(wanted.beat)}),
    .read_zero_i(!from_buffer || whole), .read_data_o(block_word)
  );

  assign fetch_data_o = line_word | block_word | Cfg.DataWidth'(fetched_byte_q ? value_q : 8'h00);
  assign fetch_strb_o = fetched_byte_q ? 1 : {WordBytes{fetched_q}};
  assign byte_o       = line_word[8*lane_q+:8];

  always_ff @(posedge clk_i) begin
    lane_q         <= WordBits'(at);
    fetched_q      <= fetch;
    fetched_byte_q <= fetch && payload_q == PayloadByte && !borrowed_i;

    if (req_ready_i) req_valid_o <= 1'b0;
    if (start) begin
      req_valid_o <= 1'b1;
      payload_q   <= transfer_i.payload;
      value_q     <= transfer_i.value;
      aside_q     <= transfer_i.aside;
      req_o       <= '{
        addr:    addr_t'({transfer_i.line, OffsetBits'(transfer_i.block * BlockBytes)}),
        len:     beat_t'(transfer_i.whole ? LineWords - 1 : one_byte ? 0 : BlockWords - 1),
        write:   transfer_i.write,
        durable: transfer_i.write,
        tag:     own_tag(transfer_i.whole, number_q)
      };
    end

    if (start) {batch_ended_q, number_q} <= {1'b0, number_q} - 1'b1;
    else if (rst_i || pending_q == 0 || (answered_q && pending_q == 1)) begin
      {batch_ended_q, number_q} <= {1'b0, own_number_t'('1)};
    end

    // A read is never under way together with a write, so they cannot end in the same cycle.
    answered_q <= (rsp && bus_i.rsp.last) || ack;
    if (start != answered_q) begin
      pending_q <= start ? pending_q + 1'b1 : pending_q - 1'b1;
      busy_o    <= start || pending_q != 1;
    end

    comparing_q <= {comparing_q[1:0], transfer_i.compare || (comparing_q[0] && !(&compared_q))};
    compared_q  <= comparing_q[0] ? compared_q + 1'b1 : '0;
    paired_q    <= comparing_q[1] && !compared_q[0];
    if (comparing_q[1]) bytes_q <= '{byte_o, bytes_q[0]};
    if (transfer_i.compare || comparing_q[2]) busy_o <= transfer_i.compare || comparing_q[1];

    if (forget_error_i) error_o <= 1'b0;
    if (paired_q && bytes_q[0] != bytes_q[1]) error_o <= 1'b1;
    if ((rsp && bus_i.rsp.error) || (ack && bus_i.ack.error)) error_o <= 1'b1;
    if (rst_i) {req_valid_o, answered_q, pending_q, comparing_q, paired_q, busy_o, error_o} <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^{bus_i, wanted};

`ifndef SYNTHESIS
  StartOnlyReady_A: assert property (@(posedge clk_i) rst_i || !start || ready_o);
  BytesOnlyAlone_A: assert property (@(posedge clk_i) rst_i || !(read_byte && bus_i.fetch_valid));
`endif

endmodule
