// Puts a tier on several LiteDRAM native ports, steered by bank. One native port serves one bank at
// a time, so this is what lets banks work in parallel; it also keeps each address on one port, and
// so in order.
//
// DDR4 reaches its full rate only over several bank groups. With InterleaveBits, so many of the
// lowest bank bits change places with the address bits above a media line, and a stream goes round
// those banks.
//
// LiteDRAM cannot be stalled: a write is issued only once its data is here, and read words go
// straight on to their sources, which have room. It has no write response either, so a write is
// acknowledged once queued, when everything later is sure to see it.
//
// Latency: one cycle to the command, none on the way back. Throughput: one word a cycle. Assumes
// that all ports belong to one LiteDRAM crossbar, which moves one word each way in a cycle. Ports
// that are narrower than a word take it in parts.
module tandem_media_litedram
  import tandem_pkg::*;
#(
  parameter int DataWidth      = 128,
  parameter int PortWidth      = DataWidth,
  parameter int MediaLineBytes = 256,
  parameter int Lanes          = 4,   // native ports; a power of two, at most the number of banks
  parameter int AddrBits       = 24,  // of a native port, in its own words
  parameter int BankShift      = 7,   // the lowest bank bit of that address
  parameter int InterleaveBits = 0,   // bank bits that change from one media line to the next
  parameter int WriteBatch     = 0,   // words of writes that reads may pass
  parameter int LaneCommands   = 16,
  parameter int LaneReads      = 32,
  parameter int WriteWords     = 16
) (
  input  logic                      clk_i,
  input  logic                      rst_i,

  // The media interface, as in tandem_media_contract
  input  logic                      req_valid_i,
  output logic                      req_ready_o,
  input  req_t                      req_i,
  input  logic                      wdata_valid_i,
  output logic                      wdata_ready_o,
  input  logic [DataWidth-1:0]      wdata_i,
  input  logic [DataWidth/8-1:0]    wstrb_i,
  output logic                      rsp_valid_o,
  output rsp_t                      rsp_o,
  output logic [DataWidth-1:0]      rdata_o,
  output logic                      ack_valid_o,
  output ack_t                      ack_o,

  // The ports share write and read data. Tie each one's wdata.valid and rdata.ready high.
  output logic [Lanes-1:0]          cmd_valid_o,
  input  logic [Lanes-1:0]          cmd_ready_i,
  output logic [Lanes-1:0]          cmd_we_o,
  output logic [Lanes*AddrBits-1:0] cmd_addr_o,
  input  logic [Lanes-1:0]          wdata_ready_i,
  output logic [PortWidth-1:0]      wdata_data_o,
  output logic [PortWidth/8-1:0]    wdata_we_o,
  input  logic [Lanes-1:0]          rdata_valid_i,
  input  logic [PortWidth-1:0]      rdata_data_i
);

  localparam int WordBits = $clog2(DataWidth / 8);
  localparam int Parts    = DataWidth / PortWidth;
  localparam int PartBits = $clog2(Parts);
  localparam int WideBits = AddrBits - PartBits;  // of an address in whole words
  localparam int BeatBits = index_bits(MediaLineBytes * 8 / DataWidth);
  localparam int LineLow  = $clog2(MediaLineBytes * 8 / DataWidth);  // in such an address
  localparam int BankLow  = BankShift - PartBits;
  localparam int LaneBits = index_bits(Lanes);
  localparam int PoolBits = $clog2(WriteWords);

  if (!is_power_of_two(64'(Lanes))) begin : gen_bad_lanes
    $fatal(1, "Lanes must be a power of two");
  end
  if (PortWidth < 8 || Parts * PortWidth != DataWidth) begin : gen_bad_port_width
    $fatal(1, "PortWidth must be a power of two from 8 to DataWidth");
  end
  if (2 ** BankShift * PortWidth / 8 < MediaLineBytes) begin : gen_bad_bank_shift
    $fatal(1, "BankShift is too small: a media line must lie within one bank");
  end
  if (InterleaveBits < 0 || (InterleaveBits > 0 && LineLow + InterleaveBits > BankLow))
  begin : gen_bad_interleave
    $fatal(1, "InterleaveBits must be from 0 to %0d", BankLow - LineLow);
  end
  if (WriteBatch < 0 || WriteBatch > WriteWords) begin : gen_bad_write_batch
    $fatal(1, "WriteBatch must be from 0 to %0d", WriteWords);
  end

  typedef struct packed {
    tag_t                tag;
    logic [BeatBits-1:0] beat;
    logic                last;
  } read_info_t;

  function automatic logic [WideBits-1:0] interleaved(logic [WideBits-1:0] word);
    interleaved = word;
    for (int b = 0; b < InterleaveBits; b++) begin
      interleaved[LineLow+b] = word[BankLow+b];
      interleaved[BankLow+b] = word[LineLow+b];
    end
  endfunction

  logic [WideBits-1:0] first, addr;
  logic [BeatBits-1:0] beat_q;
  logic [PoolBits-1:0] free_word;
  logic                last, offer, taken, issue, word_free;

  assign first = interleaved(WideBits'(req_i.addr >> WordBits));
  assign addr  = {first[WideBits-1:BeatBits], first[BeatBits-1:0] + beat_q};
  assign last  = beat_t'(beat_q) == req_i.len;
  assign offer = req_valid_i && (!req_i.write || (wdata_valid_i && word_free));
  assign issue = offer && taken;

  assign req_ready_o   = issue && last;
  assign wdata_ready_o = issue && req_i.write;

  // The command that goes to a lane next.
  logic [WideBits-1:0] next_addr;
  logic [PoolBits-1:0] next_word;
  logic [LaneBits-1:0] lane;
  logic [Lanes-1:0]    room;
  logic                next_valid, next_write, push;

  assign lane = LaneBits'((next_addr >> BankLow) & WideBits'(Lanes - 1));
  assign push = next_valid && room[lane];

  if (WriteBatch != 0) begin : gen_batch
    tandem_media_litedram_batch #(
      .AddrBits(WideBits), .Words(WriteWords), .Batch(WriteBatch)
    ) u_batch (
      .clk_i, .rst_i, .valid_i(offer), .ready_o(taken), .write_i(req_i.write), .addr_i(addr),
      .word_i(free_word), .valid_o(next_valid), .ready_i(room[lane]), .write_o(next_write),
      .addr_o(next_addr), .word_o(next_word)
    );
  end else begin : gen_no_batch
    assign {next_valid, next_write, next_addr, next_word} = {offer, req_i.write, addr, free_word};
    assign taken                                          = room[lane];
  end

  read_info_t          read_infos[Lanes], read_info;
  logic [PoolBits-1:0] write_words[Lanes], write_word;
  logic [LaneBits-1:0] read_lane, write_lane;

  // The native ports as if they took whole words.
  logic [Lanes-1:0]       word_cmd_ready, word_written, word_read;
  logic [WideBits-1:0]    word_addrs[Lanes];
  logic [DataWidth-1:0]   wdata;
  logic [DataWidth/8-1:0] wstrb;

  if (Parts == 1) begin : gen_whole
    assign {word_cmd_ready, word_written, word_read} = {cmd_ready_i, wdata_ready_i, rdata_valid_i};
    assign {wdata_data_o, wdata_we_o, rdata_o}       = {wdata, wstrb, rdata_data_i};
    for (genvar l = 0; l < Lanes; l++) begin : gen_addr
      assign cmd_addr_o[l*AddrBits+:AddrBits] = word_addrs[l];
    end
  end else begin : gen_parts
    logic [PartBits-1:0]            asked_q[Lanes], written_q[Lanes], read_q[Lanes];
    logic [DataWidth-PortWidth-1:0] gathered_q[Lanes];

    assign wdata_data_o = wdata[written_q[write_lane]*PortWidth+:PortWidth];
    assign wdata_we_o   = wstrb[written_q[write_lane]*(PortWidth/8)+:PortWidth/8];
    assign rdata_o      = {rdata_data_i, gathered_q[read_lane]};

    for (genvar l = 0; l < Lanes; l++) begin : gen_count
      assign cmd_addr_o[l*AddrBits+:AddrBits] = {word_addrs[l], asked_q[l]};
      assign word_cmd_ready[l]                = cmd_ready_i[l] && asked_q[l] == '1;
      assign word_written[l]                  = wdata_ready_i[l] && written_q[l] == '1;
      assign word_read[l]                     = rdata_valid_i[l] && read_q[l] == '1;

      always_ff @(posedge clk_i) begin
        if (cmd_valid_o[l] && cmd_ready_i[l]) asked_q[l] <= asked_q[l] + 1'b1;
        if (wdata_ready_i[l]) written_q[l] <= written_q[l] + 1'b1;
        if (rdata_valid_i[l]) begin
          read_q[l]     <= read_q[l] + 1'b1;
          gathered_q[l] <= (DataWidth - PortWidth)'({rdata_data_i, gathered_q[l]} >> PortWidth);
        end
        if (rst_i) {asked_q[l], written_q[l], read_q[l]} <= '0;
      end
    end
  end

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    tandem_media_litedram_lane #(
      .AddrBits(WideBits), .Commands(LaneCommands), .Reads(LaneReads),
      .ReadWidth($bits(read_info_t)), .Writes(WriteWords), .WriteWidth(PoolBits)
    ) u_lane (
      .clk_i, .rst_i, .room_o(room[l]), .push_i(push && lane == l), .write_i(next_write),
      .addr_i(next_addr), .read_info_i({req_i.tag, beat_q, last}), .write_info_i(next_word),
      .cmd_valid_o(cmd_valid_o[l]), .cmd_ready_i(word_cmd_ready[l]), .cmd_we_o(cmd_we_o[l]),
      .cmd_addr_o(word_addrs[l]), .wdata_ready_i(word_written[l]), .write_info_o(write_words[l]),
      .rdata_valid_i(word_read[l]), .read_info_o(read_infos[l])
    );
  end

  tandem_encode #(.Width(Lanes)) u_read_lane (.onehot_i(rdata_valid_i), .index_o(read_lane));
  tandem_encode #(.Width(Lanes)) u_write_lane (.onehot_i(wdata_ready_i), .index_o(write_lane));

  assign read_info   = read_infos[read_lane];
  assign rsp_valid_o = |word_read;
  assign rsp_o       = '{
    tag: read_info.tag, beat: beat_t'(read_info.beat), last: read_info.last, error: 1'b0
  };

  // LiteDRAM wants a write word in the very cycle in which it asks, hence no block RAM here.
  logic [DataWidth-1:0]   data_q[WriteWords];
  logic [DataWidth/8-1:0] strb_q[WriteWords];

  tandem_pool #(.Slots(WriteWords)) u_words (
    .clk_i, .rst_i, .valid_o(word_free), .slot_o(free_word), .take_i(wdata_ready_o),
    .give_i(|word_written), .give_slot_i(write_word)
  );

  assign write_word = write_words[write_lane];
  assign wdata      = data_q[write_word];
  assign wstrb      = strb_q[write_word];

  always_ff @(posedge clk_i) begin
    if (wdata_valid_i && word_free) begin
      data_q[free_word] <= wdata_i;
      strb_q[free_word] <= wstrb_i;
    end
    if (issue) beat_q <= last ? '0 : beat_q + 1'b1;
    ack_valid_o <= wdata_ready_o && last;
    ack_o       <= '{tag: req_i.tag, error: 1'b0};
    if (rst_i) begin
      beat_q      <= '0;
      ack_valid_o <= 1'b0;
    end
  end

  logic unused_durable;
  assign unused_durable = req_i.durable;

`ifndef SYNTHESIS
  OneWordEachWay_A: assert property (@(posedge clk_i) rst_i ||
      ($countones(rdata_valid_i) <= 1 && $countones(wdata_ready_i) <= 1));
`endif

endmodule
