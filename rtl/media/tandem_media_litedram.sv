// Puts a tier on several LiteDRAM native ports, steered by bank. One native port serves one bank at
// a time, so this is what lets banks work in parallel; it also keeps each address on one port, and
// so in order.
//
// LiteDRAM cannot be stalled: a write is issued only once its data is here, and read words go
// straight on to their sources, which have room. It has no write response either, so a write is
// acknowledged once queued, when everything later is sure to see it.
//
// Latency: one cycle to the command, none on the way back. Throughput: one word a cycle. Assumes
// that all ports belong to one LiteDRAM crossbar, which moves one word each way in a cycle.
module tandem_media_litedram
  import tandem_pkg::*;
#(
  parameter int DataWidth      = 128,
  parameter int MediaLineBytes = 256,
  parameter int Lanes          = 4,   // native ports; a power of two, at most the number of banks
  parameter int AddrBits       = 24,  // of a native port, in words
  parameter int BankShift      = 7,   // the lowest bank bit of that address
  parameter int LaneCommands   = 16,
  parameter int LaneReads      = 32,
  parameter int WriteWords     = 16
) (
  input  logic                      clk_i,
  input  logic                      rst_i,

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
  output logic [DataWidth-1:0]      wdata_data_o,
  output logic [DataWidth/8-1:0]    wdata_we_o,
  input  logic [Lanes-1:0]          rdata_valid_i,
  input  logic [DataWidth-1:0]      rdata_data_i
);

  localparam int WordBits = $clog2(DataWidth / 8);
  localparam int BeatBits = index_bits(MediaLineBytes * 8 / DataWidth);
  localparam int LaneBits = index_bits(Lanes);
  localparam int PoolBits = $clog2(WriteWords);

  if (!is_power_of_two(64'(Lanes))) begin : gen_bad_lanes
    $fatal(1, "Lanes must be a power of two");
  end
  if (2 ** (BankShift + WordBits) < MediaLineBytes) begin : gen_bad_bank_shift
    $fatal(1, "BankShift is too small: a media line must lie within one bank");
  end

  typedef struct packed {
    tag_t                tag;
    logic [BeatBits-1:0] beat;
    logic                last;
  } read_info_t;

  logic [AddrBits-1:0] first, addr;
  logic [BeatBits-1:0] beat_q;
  logic [LaneBits-1:0] lane;
  logic [Lanes-1:0]    room;
  logic [PoolBits-1:0] free_word;
  logic                last, issue, word_free;

  assign first = AddrBits'(req_i.addr >> WordBits);
  assign addr  = {first[AddrBits-1:BeatBits], first[BeatBits-1:0] + beat_q};
  assign lane  = LaneBits'((first >> BankShift) & AddrBits'(Lanes - 1));
  assign last  = beat_t'(beat_q) == req_i.len;
  assign issue = req_valid_i && room[lane] && (!req_i.write || (wdata_valid_i && word_free));

  assign req_ready_o   = issue && last;
  assign wdata_ready_o = issue && req_i.write;

  read_info_t          read_infos[Lanes], read_info;
  logic [PoolBits-1:0] write_words[Lanes], write_word;
  logic [LaneBits-1:0] read_lane, write_lane;

  for (genvar l = 0; l < Lanes; l++) begin : gen_lane
    tandem_media_litedram_lane #(
      .AddrBits(AddrBits), .Commands(LaneCommands), .Reads(LaneReads),
      .ReadWidth($bits(read_info_t)), .Writes(WriteWords), .WriteWidth(PoolBits)
    ) u_lane (
      .clk_i, .rst_i, .room_o(room[l]), .push_i(issue && lane == l), .write_i(req_i.write),
      .addr_i(addr), .read_info_i({req_i.tag, beat_q, last}), .write_info_i(free_word),
      .cmd_valid_o(cmd_valid_o[l]), .cmd_ready_i(cmd_ready_i[l]), .cmd_we_o(cmd_we_o[l]),
      .cmd_addr_o(cmd_addr_o[l*AddrBits+:AddrBits]),
      .wdata_ready_i(wdata_ready_i[l]), .write_info_o(write_words[l]),
      .rdata_valid_i(rdata_valid_i[l]), .read_info_o(read_infos[l])
    );
  end

  tandem_encode #(.Width(Lanes)) u_read_lane (.onehot_i(rdata_valid_i), .index_o(read_lane));
  tandem_encode #(.Width(Lanes)) u_write_lane (.onehot_i(wdata_ready_i), .index_o(write_lane));

  assign read_info   = read_infos[read_lane];
  assign rsp_valid_o = |rdata_valid_i;
  assign rdata_o     = rdata_data_i;
  assign rsp_o       = '{
    tag: read_info.tag, beat: beat_t'(read_info.beat), last: read_info.last, error: 1'b0
  };

  // LiteDRAM wants a write word in the very cycle in which it asks, hence no block RAM here.
  logic [DataWidth-1:0]   data_q[WriteWords];
  logic [DataWidth/8-1:0] strb_q[WriteWords];

  tandem_pool #(.Slots(WriteWords)) u_words (
    .clk_i, .rst_i, .valid_o(word_free), .slot_o(free_word), .take_i(wdata_ready_o),
    .give_i(|wdata_ready_i), .give_slot_i(write_word)
  );

  assign write_word   = write_words[write_lane];
  assign wdata_data_o = data_q[write_word];
  assign wdata_we_o   = strb_q[write_word];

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
