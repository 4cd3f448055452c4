// The leveler's own reads and writes, all of them durable, and the two buffers behind them: the
// line that was last read, and the block that tandem_wear_codec has made.
//
// A transfer may start while `ready_o` is high; `busy_o` is high from the next cycle until all
// have been answered. Bytes may be read only then, and come a cycle later. Transfers that are
// under way together have the same direction and payload.
module tandem_wear_transfer
  import tandem_pkg::*;
  import tandem_wear_pkg::*;
#(
  parameter int DataWidth      = 128,
  parameter int MediaLineBytes = 256
) (
  input  logic                 clk_i,
  input  logic                 rst_i,

  input  transfer_t            transfer_i,
  output logic                 ready_o,
  output logic                 busy_o,
  output logic                 error_o,  // stays until `forget_error_i`
  input  logic                 forget_error_i,

  input  logic                 read_byte_i,
  input  block_index_t         read_index_i,
  output logic [7:0]           byte_o,
  input  logic                 write_byte_i,
  input  block_index_t         write_index_i,
  input  logic [7:0]           byte_i,

  output logic                 req_valid_o,
  input  logic                 req_ready_i,
  output req_t                 req_o,
  input  logic                 rsp_valid_i,
  input  rsp_t                 rsp_i,
  input  logic [DataWidth-1:0] rsp_data_i,
  input  logic                 ack_valid_i,
  input  ack_t                 ack_i,
  input  logic                 fetch_valid_i,
  input  fetch_t               fetch_i,
  output logic [DataWidth-1:0] fetch_data_o,  // zeros for another source's fetch
  output logic                 fetch_byte_o   // only its first byte is to be written
);

  localparam int WordBytes     = DataWidth / 8;
  localparam int WordBits      = $clog2(WordBytes);
  localparam int LineWords     = MediaLineBytes / WordBytes;
  localparam int BlockWords    = BlockBytes / WordBytes;
  localparam int BeatBits      = index_bits(LineWords);
  localparam int BlockBeatBits = index_bits(BlockWords);
  localparam int PendingBits   = 5;

  logic [PendingBits-1:0] pending_q;
  logic                   start, rsp, ack, answered_q, fetch, from_buffer, one_byte;
  payload_e               payload_q;
  logic [7:0]             value_q;
  logic [WordBits-1:0]    lane_q;
  logic [WordBytes-1:0]   lanes;
  logic [DataWidth-1:0]   line_word, block_word;

  assign start   = transfer_i.read || transfer_i.write;
  assign rsp     = rsp_valid_i && rsp_i.tag.source == SourceWear;
  assign ack     = ack_valid_i && ack_i.tag.source == SourceWear;
  assign fetch   = fetch_i.tag.source == SourceWear;
  assign ready_o = !req_valid_o && pending_q != '1;

  assign from_buffer = fetch && payload_q == PayloadBuffer;
  assign one_byte    = transfer_i.write && transfer_i.payload == PayloadByte;

  // The tag's slot says whether the request is for a whole line.
  tandem_ram #(.Width(DataWidth), .AddrBits(BeatBits)) u_line (
    .clk_i, .write_i(rsp), .write_addr_i(BeatBits'(rsp_i.beat)), .write_data_i(rsp_data_i),
    .read_i(fetch_valid_i || read_byte_i),
    .read_addr_i(read_byte_i ? BeatBits'(8'(read_index_i) >> WordBits) : BeatBits'(fetch_i.beat)),
    .read_zero_i(!read_byte_i && !(from_buffer && fetch_i.tag.slot[0])),
    .read_data_o(line_word)
  );

  tandem_decode #(.Width(WordBytes)) u_lanes (
    .valid_i(write_byte_i), .index_i(WordBits'(write_index_i)), .onehot_o(lanes)
  );

  tandem_ram #(.Width(DataWidth), .AddrBits(BlockBeatBits), .Lanes(WordBytes)) u_block (
    .clk_i, .write_i(lanes), .write_addr_i(BlockBeatBits'(write_index_i >> WordBits)),
    .write_data_i({WordBytes{byte_i}}),
    .read_i(fetch_valid_i), .read_addr_i(BlockBeatBits'(fetch_i.beat)),
    .read_zero_i(!from_buffer || fetch_i.tag.slot[0]), .read_data_o(block_word)
  );

  assign fetch_data_o = line_word | block_word | DataWidth'(fetch_byte_o ? value_q : 8'h00);
  assign byte_o       = line_word[8*lane_q+:8];

  always_ff @(posedge clk_i) begin
    lane_q       <= WordBits'(read_index_i);
    fetch_byte_o <= fetch && payload_q == PayloadByte;

    if (req_ready_i) req_valid_o <= 1'b0;
    if (start) begin
      req_valid_o <= 1'b1;
      payload_q   <= transfer_i.payload;
      value_q     <= transfer_i.value;
      req_o       <= '{
        addr:    addr_t'({transfer_i.line, $clog2(MediaLineBytes)'(transfer_i.block * BlockBytes)}),
        len:     beat_t'(transfer_i.whole ? LineWords - 1 : one_byte ? 0 : BlockWords - 1),
        write:   transfer_i.write,
        durable: transfer_i.write,
        tag:     '{source: SourceWear, slot: slot_t'(transfer_i.whole)}
      };
    end

    // A read is never under way together with a write, so they cannot end in the same cycle.
    answered_q <= (rsp && rsp_i.last) || ack;
    if (start != answered_q) begin
      pending_q <= start ? pending_q + 1'b1 : pending_q - 1'b1;
      busy_o    <= start || pending_q != 1;
    end

    if (forget_error_i) error_o <= 1'b0;
    if ((rsp && rsp_i.error) || (ack && ack_i.error)) error_o <= 1'b1;
    if (rst_i) {req_valid_o, answered_q, pending_q, busy_o, error_o} <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^{rsp_i, ack_i, fetch_i};

`ifndef SYNTHESIS
  StartOnlyReady_A: assert property (@(posedge clk_i) rst_i || !start || ready_o);
  BytesOnlyAlone_A: assert property (@(posedge clk_i) rst_i || !(read_byte_i && fetch_valid_i));
`endif

endmodule
