// One port's writes, from AW and W to B. It packs the beats into their segments' buffers, offers a
// segment once it is complete, and serves its words whenever a medium fetches them, until its
// answer.
//
// A tenant that withholds data or takes no answers holds up only this. No output depends
// combinationally on an AXI input. WREADY stays low until the beat's address has arrived. Beats are
// counted against AWLEN; WLAST is not needed.
//
// Throughput: one beat a cycle.
module tandem_host_write
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_host_pkg::*;
#(
  parameter  cfg_t    Cfg       = DefaultCfg,
  parameter  source_t Source    = '0,
  localparam int      StrbWidth = Cfg.DataWidth / 8
) (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     failed_i,  // every further answer is SLVERR

  // AW
  input  logic                     awvalid_i,
  output logic                     awready_o,
  input  logic [Cfg.IdWidth-1:0]   awid_i,
  input  logic [Cfg.AddrWidth-1:0] awaddr_i,
  input  logic [7:0]               awlen_i,
  input  logic [2:0]               awsize_i,
  input  logic [1:0]               awburst_i,

  // W
  input  logic                     wvalid_i,
  output logic                     wready_o,
  input  logic [Cfg.DataWidth-1:0] wdata_i,
  input  logic [StrbWidth-1:0]     wstrb_i,

  // B
  output logic                     bvalid_o,
  input  logic                     bready_i,
  output logic [Cfg.IdWidth-1:0]   bid_o,
  output logic [1:0]               bresp_o,

  // Its segments
  output logic                     lookup_soon_o,
  output logic                     lookup_valid_o,
  output lookup_t                  lookup_o,
  input  logic                     lookup_grant_i,
  input  reply_t                   reply_i,
  output arrival_t                 arrival_o,

  // The fabric. Another source's fetch gets zeros.
  input  bus_t                     bus_i,
  output logic [Cfg.DataWidth-1:0] fetch_data_o,
  output logic [StrbWidth-1:0]     fetch_strb_o
);

  localparam int           WordBits      = $clog2(StrbWidth);
  localparam int           BeatBits      = index_bits(Cfg.MediaLineBytes / StrbWidth);
  localparam line_offset_t MediaLineMask = line_offset_t'(Cfg.MediaLineBytes - 1);

  typedef logic [$clog2(Cfg.Outstanding)-1:0] number_t;  // of a tag

  segment_t added;
  number_t  unused_next_tag, unused_done_tag;
  resp_e    resp;
  logic     acked, complete, done, done_last, unused_next_zeros, unused_done_zeros;

  assign acked    = bus_i.ack_valid && bus_i.ack.tag.source == Source;
  assign bvalid_o = done && done_last;
  assign bresp_o  = resp;

  tandem_host_channel #(.Cfg(Cfg), .Write(1'b1)) u_channel (
    .clk_i, .rst_i, .failed_i,
    .valid_i(awvalid_i), .ready_o(awready_o), .id_i(awid_i), .addr_i(awaddr_i), .len_i(awlen_i),
    .size_i(awsize_i), .burst_i(awburst_i), .arrival_o, .segment_o(added), .arm_i(complete),
    .lookup_soon_o, .lookup_valid_o, .lookup_o, .lookup_grant_i, .reply_i,
    .finish_i(acked), .error_i(acked && bus_i.ack.error),
    .finish_tag_i(number_t'(bus_i.ack.tag.slot)), .next_tag_o(unused_next_tag),
    .next_zeros_o(unused_next_zeros), .done_valid_o(done), .done_ready_i(bready_i || !done_last),
    .done_tag_o(unused_done_tag), .done_id_o(bid_o), .done_last_o(done_last),
    .done_zeros_o(unused_done_zeros), .done_resp_o(resp)
  );

  // The segments whose data is still to come.
  logic                     queued, load;
  number_t                  queued_tag, tag_q;
  segment_t                 queued_segment, segment_q;  // its `first` follows the beat on the bus
  logic [$bits(number_t):0] unused_level;

  tandem_fifo #(.Width($bits(number_t) + $bits(segment_t)), .Depth(Cfg.Outstanding)) u_segments (
    .clk_i, .rst_i, .push_i(arrival_o.valid), .data_i({number_t'(arrival_o.slot), added}),
    .level_o(unused_level), .valid_o(queued), .ready_i(load), .data_o({queued_tag, queued_segment})
  );

  line_offset_t         beat_end;
  logic [BeatBits-1:0]  word_q;
  logic [StrbWidth-1:0] strb_q, strb, lanes;  // strb_q: what narrow beats put in this word so far
  logic                 beat, new_word_q, foreign;

  assign beat     = wvalid_i && wready_o;
  assign beat_end = segment_q.first | line_offset_t'(segment_q.size_mask);
  assign complete = beat && beat_end == segment_q.last;
  assign load     = !wready_o || complete;
  assign strb     = new_word_q ? wstrb_i : wstrb_i | strb_q;

  // A word's first beat writes all lanes, so that no undefined byte ever leaves the buffer.
  assign lanes = !beat ? '0 : new_word_q ? '1 : wstrb_i;

  logic [$bits(number_t)+BeatBits-1:0] fetched;

  assign fetched = {number_t'(bus_i.fetch.tag.slot), BeatBits'(bus_i.fetch.beat)};
  assign foreign = bus_i.fetch.tag.source != Source;

  tandem_ram #(.Width(Cfg.DataWidth), .AddrBits($bits(fetched)), .Lanes(StrbWidth)) u_data (
    .clk_i, .write_i(lanes), .write_addr_i({tag_q, word_q}), .write_data_i(wdata_i),
    .read_i(bus_i.fetch_valid), .read_addr_i(fetched), .read_zero_i(foreign),
    .read_data_o(fetch_data_o)
  );

  tandem_ram #(.Width(StrbWidth), .AddrBits($bits(fetched))) u_strb (
    .clk_i, .write_i(beat), .write_addr_i({tag_q, word_q}), .write_data_i(strb),
    .read_i(bus_i.fetch_valid), .read_addr_i(fetched), .read_zero_i(foreign),
    .read_data_o(fetch_strb_o)
  );

  always_ff @(posedge clk_i) begin
    if (beat) strb_q <= strb;
    if (load) begin
      wready_o   <= queued;
      tag_q      <= queued_tag;
      segment_q  <= queued_segment;
      word_q     <= '0;
      new_word_q <= 1'b1;
    end else if (beat) begin
      segment_q.first <= (beat_end + 1'b1) & MediaLineMask;
      word_q          <= word_q + BeatBits'(&beat_end[WordBits-1:0]);
      new_word_q      <= &beat_end[WordBits-1:0];
    end
    if (rst_i) wready_o <= 1'b0;
  end

  logic unused_fields;
  assign unused_fields = ^bus_i;

endmodule
