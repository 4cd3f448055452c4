// The W side of a port: packs beats into the slots of their pieces, says when a piece is complete,
// and serves the words when a medium fetches them.
//
// WREADY stays low until the beat's address has arrived. Beats are counted against AWLEN; WLAST is
// not needed. Throughput: one beat a cycle.
module tandem_host_write
  import tandem_pkg::*;
#(
  parameter  int DataWidth      = 128,
  parameter  int Outstanding    = 16,
  parameter  int MediaLineBytes = 256,
  localparam int StrbWidth      = DataWidth / 8,
  localparam int SlotBits       = $clog2(Outstanding),
  localparam int BeatBits       = index_bits(MediaLineBytes / StrbWidth)
) (
  input  logic                 clk_i,
  input  logic                 rst_i,

  input  logic                 add_i,
  input  logic [SlotBits-1:0]  add_slot_i,
  input  piece_t               add_piece_i,
  output logic                 complete_o,

  input  logic                 wvalid_i,
  output logic                 wready_o,
  input  logic [DataWidth-1:0] wdata_i,
  input  logic [StrbWidth-1:0] wstrb_i,

  input  logic                 fetch_i,
  input  logic                 fetch_own_i,  // or else it is another source's, and gets zeros
  input  logic [SlotBits-1:0]  fetch_slot_i,
  input  logic [BeatBits-1:0]  fetch_beat_i,
  output logic [DataWidth-1:0] fetch_data_o,
  output logic [StrbWidth-1:0] fetch_strb_o
);

  localparam int           WordBits      = $clog2(StrbWidth);
  localparam line_offset_t MediaLineMask = line_offset_t'(MediaLineBytes - 1);

  logic                queued, load;
  logic [SlotBits-1:0] queued_slot, slot_q;
  piece_t              queued_piece, piece_q;  // piece_q.first follows the beat on the bus
  logic [SlotBits:0]   unused_level;

  tandem_fifo #(.Width(SlotBits + $bits(piece_t)), .Depth(Outstanding)) u_pieces (
    .clk_i, .rst_i, .push_i(add_i), .data_i({add_slot_i, add_piece_i}), .level_o(unused_level),
    .valid_o(queued), .ready_i(load), .data_o({queued_slot, queued_piece})
  );

  line_offset_t         beat_end;
  logic [BeatBits-1:0]  word_q;
  logic [StrbWidth-1:0] strb_q, strb, lanes;  // strb_q: what narrow beats put in this word so far
  logic                 beat, new_word_q;

  assign beat       = wvalid_i && wready_o;
  assign beat_end   = piece_q.first | line_offset_t'(piece_q.size_mask);
  assign complete_o = beat && beat_end == piece_q.last;
  assign load       = !wready_o || complete_o;
  assign strb       = new_word_q ? wstrb_i : wstrb_i | strb_q;

  // A word's first beat writes all lanes, so that no undefined byte ever leaves the buffer.
  assign lanes = !beat ? '0 : new_word_q ? '1 : wstrb_i;

  tandem_ram #(.Width(DataWidth), .AddrBits(SlotBits + BeatBits), .Lanes(StrbWidth)) u_data (
    .clk_i, .write_i(lanes), .write_addr_i({slot_q, word_q}), .write_data_i(wdata_i),
    .read_i(fetch_i), .read_addr_i({fetch_slot_i, fetch_beat_i}),
    .read_zero_i(!fetch_own_i), .read_data_o(fetch_data_o)
  );

  tandem_ram #(.Width(StrbWidth), .AddrBits(SlotBits + BeatBits)) u_strb (
    .clk_i, .write_i(beat), .write_addr_i({slot_q, word_q}), .write_data_i(strb),
    .read_i(fetch_i), .read_addr_i({fetch_slot_i, fetch_beat_i}),
    .read_zero_i(!fetch_own_i), .read_data_o(fetch_strb_o)
  );

  always_ff @(posedge clk_i) begin
    if (beat) strb_q <= strb;
    if (load) begin
      wready_o   <= queued;
      slot_q     <= queued_slot;
      piece_q    <= queued_piece;
      word_q     <= '0;
      new_word_q <= 1'b1;
    end else if (beat) begin
      piece_q.first <= (beat_end + 1'b1) & MediaLineMask;
      word_q        <= word_q + BeatBits'(&beat_end[WordBits-1:0]);
      new_word_q    <= &beat_end[WordBits-1:0];
    end
    if (rst_i) wready_o <= 1'b0;
  end

endmodule
