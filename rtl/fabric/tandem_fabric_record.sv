// Converts between one source's field of the table's records and the media's words, whichever of
// the two is wider. Its requests are those of `record_request`.
//
// Latency: one cycle after a read's last word. Throughput: one word a cycle each way.
module tandem_fabric_record
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
#(
  parameter  int      DataWidth = 128,
  parameter  source_t Source    = SourceTable,
  parameter  int      FirstByte = 0,   // of the field in a record
  parameter  int      Width     = 32,  // of the field
  parameter  int      Reads     = 4,   // in flight at once
  localparam int      TagBits   = index_bits(Reads)
) (
  input  logic                   clk_i,
  input  logic                   rst_i,

  // Which record is read under which tag; before its answer, and not again until then
  input  logic                   asked_i,
  input  logic [TagBits-1:0]     asked_tag_i,
  input  logic [1:0]             asked_record_i,  // its lowest bits

  // A field that has been read
  output logic                   valid_o,
  output logic [TagBits-1:0]     tag_o,
  output logic [Width-1:0]       field_o,

  // The one write in flight. The inputs hold until it is acknowledged.
  input  logic [Width-1:0]       write_field_i,
  input  logic [1:0]             write_record_i,  // its lowest bits
  output logic                   written_o,

  // The fabric. Another source's fetch gets zeros.
  input  bus_t                   bus_i,
  input  logic [DataWidth-1:0]   rsp_data_i,
  output logic [DataWidth-1:0]   fetch_data_o,
  output logic [DataWidth/8-1:0] fetch_strb_o
);

  localparam int RecordWidth = 8 * RecordBytes;
  localparam int Skipped     = 8 * FirstByte % DataWidth;  // bits before the field in its word
  localparam int Bytes       = (Width + 7) / 8;

  logic arriving, fetched_q;

  assign arriving = bus_i.rsp_valid && bus_i.rsp.tag.source == Source;

  always_ff @(posedge clk_i) begin
    if (arriving) tag_o <= TagBits'(bus_i.rsp.tag.slot);
    valid_o   <= arriving && bus_i.rsp.last;
    written_o <= bus_i.ack_valid && bus_i.ack.tag.source == Source;
    fetched_q <= bus_i.fetch_valid && bus_i.fetch.tag.source == Source;
    if (rst_i) {valid_o, written_o} <= '0;
  end

  if (DataWidth > RecordWidth) begin : gen_records_in_word
    localparam int Lanes    = DataWidth / RecordWidth;
    localparam int LaneBits = $clog2(Lanes);

    logic [Width-1:0]    fields_q[Lanes];
    logic [LaneBits-1:0] lanes_q[Reads];

    assign field_o = fields_q[lanes_q[tag_o]];

    always_ff @(posedge clk_i) begin
      if (asked_i) lanes_q[asked_tag_i] <= LaneBits'(asked_record_i);
      if (arriving) begin
        for (int n = 0; n < Lanes; n++) fields_q[n] <= rsp_data_i[n*RecordWidth+Skipped+:Width];
      end
    end

    assign fetch_data_o = fetched_q ? {Lanes{RecordWidth'(write_field_i) << Skipped}} : '0;
    assign fetch_strb_o = fetched_q ? (DataWidth / 8)'({Bytes{1'b1}}) << FirstByte <<
                                      RecordBytes * LaneBits'(write_record_i) : '0;
  end else begin : gen_words_in_record
    localparam int Words    = (Skipped + Width + DataWidth - 1) / DataWidth;
    localparam int BeatBits = index_bits(Words);

    logic [Words*DataWidth-1:0]        read;
    logic [Words-1:0][DataWidth-1:0]   data;
    logic [Words-1:0][DataWidth/8-1:0] strb;
    logic [BeatBits-1:0]               beat_q;

    // The words of different reads may be interleaved.
    for (genvar n = 0; n < Words - 1; n++) begin : gen_earlier_word
      logic [DataWidth-1:0] words_q[Reads];

      assign read[n*DataWidth+:DataWidth] = words_q[tag_o];

      always_ff @(posedge clk_i) begin
        if (arriving && BeatBits'(bus_i.rsp.beat) == n) begin
          words_q[TagBits'(bus_i.rsp.tag.slot)] <= rsp_data_i;
        end
      end
    end

    logic [DataWidth-1:0] last_word_q;

    always_ff @(posedge clk_i) begin
      if (arriving) last_word_q <= rsp_data_i;
      beat_q <= Words > 1 ? BeatBits'(bus_i.fetch.beat) : '0;
    end

    assign read[$bits(read)-1-:DataWidth] = last_word_q;
    assign field_o                        = read[Skipped+:Width];

    logic unused_other_fields;
    assign unused_other_fields = ^read;

    assign data         = $bits(data)'(write_field_i) << Skipped;
    assign strb         = $bits(strb)'({Bytes{1'b1}}) << Skipped / 8;
    assign fetch_data_o = fetched_q ? data[beat_q] : '0;
    assign fetch_strb_o = fetched_q ? strb[beat_q] : '0;
  end

  logic unused_by_width;
  assign unused_by_width = ^{
    asked_i, asked_tag_i, asked_record_i, write_record_i, bus_i, rsp_data_i
  };

endmodule
