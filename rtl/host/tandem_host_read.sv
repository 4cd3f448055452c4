// The R side of a port: holds read words as the media return them, and plays each finished piece
// out beat by beat. Beats with an error carry zeros.
//
// The buffer's output register is RDATA. While the current piece's last beat waits, the first word
// of the next one is being addressed, so pieces follow each other without a gap.
module tandem_host_read
  import tandem_pkg::*;
#(
  parameter  int DataWidth      = 128,
  parameter  int Outstanding    = 16,
  parameter  int MediaLineBytes = 256,
  localparam int SlotBits       = $clog2(Outstanding),
  localparam int BeatBits       = index_bits(MediaLineBytes * 8 / DataWidth)
) (
  input  logic                 clk_i,

  input  logic                 add_i,
  input  logic [SlotBits-1:0]  add_slot_i,
  input  piece_t               add_piece_i,

  input  logic                 word_valid_i,
  input  logic [SlotBits-1:0]  word_slot_i,
  input  logic [BeatBits-1:0]  word_beat_i,
  input  logic [DataWidth-1:0] word_i,

  input  logic [SlotBits-1:0]  next_slot_i,
  input  logic                 next_error_i,
  input  logic                 done_valid_i,
  output logic                 done_ready_o,
  input  logic [SlotBits-1:0]  done_slot_i,
  input  logic                 done_last_i,
  input  resp_e                done_resp_i,

  input  logic                 rready_i,
  output logic [DataWidth-1:0] rdata_o,
  output logic                 rlast_o
);

  localparam int           WordBits      = $clog2(DataWidth / 8);
  localparam line_offset_t MediaLineMask = line_offset_t'(MediaLineBytes - 1);

  logic [$bits(piece_t)-1:0] pieces_q[Outstanding];

  piece_t               piece_q;  // `first` follows the beat on the bus
  line_offset_t         beat_end;
  logic [BeatBits-1:0]  word_q, next_word;
  logic                 piece_ends, step, load;

  assign beat_end   = piece_q.first | line_offset_t'(piece_q.size_mask);
  assign piece_ends = beat_end == piece_q.last;
  assign next_word  = word_q + BeatBits'(&beat_end[WordBits-1:0]);

  assign step         = !done_valid_i || rready_i;
  assign load         = !done_valid_i || piece_ends;
  assign done_ready_o = rready_i && piece_ends;
  assign rlast_o      = done_last_i && piece_ends;

  tandem_ram #(.Width(DataWidth), .AddrBits(SlotBits + BeatBits)) u_buffer (
    .clk_i,
    .write_i(word_valid_i), .write_addr_i({word_slot_i, word_beat_i}), .write_data_i(word_i),
    .read_i(step), .read_addr_i(load ? {next_slot_i, BeatBits'(0)} : {done_slot_i, next_word}),
    .read_zero_i(load ? next_error_i : done_resp_i != RespOkay), .read_data_o(rdata_o)
  );

  always_ff @(posedge clk_i) begin
    if (add_i) pieces_q[add_slot_i] <= add_piece_i;
    if (step && load) begin
      piece_q <= pieces_q[next_slot_i];
      word_q  <= '0;
    end else if (step) begin
      piece_q.first <= (beat_end + 1'b1) & MediaLineMask;
      word_q        <= next_word;
    end
  end

endmodule
