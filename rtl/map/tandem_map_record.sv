// Converts between table records and media words, whichever of the two is wider.
module tandem_map_record
  import tandem_pkg::*;
#(
  parameter  int DataWidth = 128,
  localparam int LaneBits  = index_bits(DataWidth / $bits(record_t))
) (
  input  logic                   clk_i,

  input  logic                   word_valid_i,
  input  beat_t                  word_beat_i,
  input  logic [DataWidth-1:0]   word_i,
  input  logic [LaneBits-1:0]    read_lane_i,   // low bits of the record's index
  output record_t                read_o,

  input  record_t                write_i,
  input  logic [LaneBits-1:0]    write_lane_i,
  input  logic                   write_all_i,   // every lane of the word
  input  beat_t                  fetch_beat_i,
  output logic [DataWidth-1:0]   fetch_data_o,
  output logic [DataWidth/8-1:0] fetch_strb_o
);

  localparam int RecordWidth = $bits(record_t);

  if (DataWidth > RecordWidth) begin : gen_records_in_word
    always_ff @(posedge clk_i) begin
      if (word_valid_i) read_o <= word_i[read_lane_i*RecordWidth+:RecordWidth];
    end
    assign fetch_data_o = {(DataWidth / RecordWidth) {write_i}};
    assign fetch_strb_o = write_all_i ? '1 :
                          (DataWidth / 8)'({RecordBytes{1'b1}}) << (write_lane_i * RecordBytes);
  end else begin : gen_words_in_record
    localparam int Words    = RecordWidth / DataWidth;
    localparam int WordBits = index_bits(Words);

    logic [WordBits-1:0] fetched_q;
    always_ff @(posedge clk_i) begin
      fetched_q <= WordBits'(fetch_beat_i & beat_t'(Words - 1));
      for (int word = 0; word < Words; word++) begin
        if (word_valid_i && (word_beat_i & beat_t'(Words - 1)) == beat_t'(word)) begin
          read_o[word*DataWidth+:DataWidth] <= word_i;
        end
      end
    end
    assign fetch_data_o = write_i[fetched_q*DataWidth+:DataWidth];
    assign fetch_strb_o = '1;
  end

  logic unused_by_width;
  assign unused_by_width = ^{word_beat_i, fetch_beat_i, read_lane_i, write_lane_i, write_all_i};

endmodule
