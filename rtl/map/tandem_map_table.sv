// Moves records between the table in DRAM and the cache, one miss at a time, and clears both at
// start-up. It also serves the probes that the cache cannot.
//
// This is the only writer of the tags, and it writes them only while the lookup pipeline is empty
// (it raises `hold_o` for the two or three cycles that takes). So no lookup ever acts on a stale
// tag, and an evicted entry has received every count. Hits go on while it waits for DRAM.
module tandem_map_table
  import tandem_pkg::*;
#(
  parameter int DataWidth      = 128,
  parameter int PageBytes      = 4096,
  parameter int MediaLineBytes = 256,
  parameter int PageBits       = 14,
  parameter int DramAddrBits   = 25,
  parameter int CacheEntries   = 2048
) (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  layout_t                layout_i,
  input  logic                   start_i,
  output logic                   cleared_o,

  input  logic                   miss_i,
  input  key_t                   key_i,
  input  logic                   hit_i,
  input  way_t                   way_i,
  input  cache_entry_t           victim_i,
  input  logic                   is_probe_i,
  input  probe_op_e              probe_op_i,     // these two hold until the probe is answered
  input  frame_t                 probe_frame_i,
  output logic                   busy_o,
  output logic                   quiet_o,        // it has no business with DRAM
  output logic                   damaged_o,      // the record just read fails its check

  output logic                   hold_o,
  input  logic                   pipeline_empty_i,
  output logic                   tag_write_o,
  output logic                   tag_clear_o,
  output way_t                   way_o,
  output cache_entry_t           entry_o,
  output logic                   count_o,
  output count_op_t              count_op_o,
  output history_t               fill_o,
  input  logic                   evicted_i,
  input  history_t               evicted_history_i,

  output logic                   req_valid_o,
  input  logic                   req_ready_i,
  output req_t                   req_o,
  input  logic                   rsp_valid_i,
  input  rsp_t                   rsp_i,
  input  logic [DataWidth-1:0]   rsp_data_i,
  input  logic                   ack_valid_i,
  input  beat_t                  fetch_beat_i,
  output logic [DataWidth-1:0]   fetch_data_o,
  output logic [DataWidth/8-1:0] fetch_strb_o
);

  localparam int WordBytes   = DataWidth / 8;
  localparam int RecordBits  = $clog2(RecordBytes);
  localparam int RecordWords = WordBytes < RecordBytes ? RecordBytes / WordBytes : 1;
  localparam int LaneBits    = index_bits(WordBytes / RecordBytes);
  localparam int Sets        = CacheEntries / CacheWays;
  localparam int SetBits     = $clog2(Sets);

  typedef logic [DramAddrBits-RecordBits-1:0] index_t;

  typedef enum logic [3:0] {
    Off, ClearTags, ClearRequest, ClearWait,
    Idle, Locate, Read, Evict, Collect, Write, Await, Install
  } state_e;

  state_e             state_q;
  key_t               key_q, located;
  cache_entry_t       victim_q;
  logic               probe_q, hit_q, reading_q, writing_q, arrived_q;
  logic [SetBits-1:0] sweep_q;
  index_t             index_q, base, dram_end;
  record_t            fill, spill_q;
  frame_t             home_q;

  logic [LaneBits-1:0] read_lane_q;

  logic remap, peek, owner, clearing;
  assign remap    = probe_q && probe_op_i == ProbeRemap;
  assign peek     = probe_q && probe_op_i == ProbePeek;
  assign owner    = key_q.space == SpaceOwner;
  assign clearing = !cleared_o;
  assign dram_end = index_t'({layout_i.dram_pages, $clog2(PageBytes / RecordBytes)'(0)});

  assign located = state_q == Collect ? victim_q.key : key_q;
  always_comb begin
    unique case (located.space)
      SpacePersistent: base = index_t'(layout_i.persistent_base);
      SpaceOwner:      base = index_t'(layout_i.owner_base);
      default:         base = index_t'(layout_i.volatile_base);
    endcase
  end

  tandem_map_record #(.DataWidth(DataWidth)) u_record (
    .clk_i, .word_valid_i(rsp_valid_i), .word_beat_i(rsp_i.beat), .word_i(rsp_data_i),
    .read_lane_i(read_lane_q), .read_o(fill),
    .write_i(spill_q), .write_lane_i(LaneBits'(index_q)), .write_all_i(clearing),
    .fetch_beat_i, .fetch_data_o, .fetch_strb_o
  );

  assign req_valid_o = state_q inside {ClearRequest, Read, Write};
  assign req_o = '{
    addr:    (addr_t'(index_q) << RecordBits) & -addr_t'(WordBytes),
    len:     beat_t'(clearing ? MediaLineBytes / WordBytes - 1 : RecordWords - 1),
    write:   state_q != Read,
    durable: 1'b0,
    tag:     '{source: SourceTable, slot: '0}
  };

  logic allocate, act;
  assign allocate = !peek && !owner;
  assign busy_o   = state_q != Idle;
  assign quiet_o  = state_q inside {Off, Idle};
  assign hold_o   = state_q inside {Evict, Install};
  assign act      = hold_o && pipeline_empty_i;

  assign tag_clear_o = state_q == ClearTags;
  assign tag_write_o = tag_clear_o || (act && allocate);
  assign count_o     = act;
  assign fill_o      = fill.history;
  assign damaged_o   = arrived_q && fill.check != check_of(fill);

  always_comb begin
    entry_o.valid = state_q == Install;
    entry_o.key   = key_q;
    entry_o.frame = remap ? probe_frame_i : fill.placed ? fill.frame : home_q;
    if (tag_clear_o) entry_o.key.page = page_t'(sweep_q);
    entry_o.frame.index = page_t'(PageBits'(entry_o.frame.index));

    count_op_o        = '0;
    count_op_o.store  = state_q == Install && allocate;
    count_op_o.filled = state_q == Install && !hit_q;
    count_op_o.notify = state_q == Evict ? NotifyEvict : probe_q ? NotifyProbe : NotifyNone;
  end

  // Where a page is until it is first swapped: the volatile window fills DRAM and then NVM from
  // the bottom, and the persistent window fills NVM from the top.
  logic [PageBits:0] beyond_dram;
  assign beyond_dram = {1'b0, PageBits'(key_q.page)} - {1'b0, PageBits'(layout_i.dram_frames)};

  always_ff @(posedge clk_i) begin
    if (key_q.space == SpacePersistent) begin
      home_q <= '{nvm: 1'b1, index: page_t'(PageBits'(layout_i.nvm_frames + ~key_q.page))};
    end else if (beyond_dram[PageBits]) begin
      home_q <= '{nvm: 1'b0, index: key_q.page};
    end else begin
      home_q <= '{nvm: 1'b1, index: page_t'(beyond_dram[PageBits-1:0])};
    end
  end

  always_ff @(posedge clk_i) begin
    arrived_q     <= rsp_valid_i && rsp_i.last;
    spill_q.check <= check_of(spill_q);  // a cycle late, but the record is fetched later still
    if (rsp_valid_i && rsp_i.last) reading_q <= 1'b0;
    if (ack_valid_i) writing_q <= 1'b0;
    if (state_q inside {Locate, Collect}) index_q <= base + index_t'(located.page);

    unique case (state_q)
      Off: begin
        spill_q <= '0;
        sweep_q <= '0;
        way_o   <= '0;
        index_q <= index_t'(layout_i.volatile_base);
        if (start_i) state_q <= ClearTags;
      end
      ClearTags: begin
        sweep_q <= sweep_q + 1'b1;
        if (&sweep_q) state_q <= ClearRequest;
      end
      ClearRequest: if (req_ready_i) begin
        index_q <= index_q + index_t'(MediaLineBytes / RecordBytes);
        state_q <= ClearWait;
      end
      ClearWait: if (ack_valid_i) begin
        if (index_q == dram_end) begin
          cleared_o <= 1'b1;
          state_q   <= Idle;
        end else begin
          state_q <= ClearRequest;
        end
      end

      Idle: begin
        key_q    <= key_i;
        hit_q    <= hit_i;
        way_o    <= way_i;
        victim_q <= victim_i;
        probe_q  <= is_probe_i;
        if (miss_i) state_q <= Locate;
      end
      Locate: begin
        spill_q.placed <= 1'b1;
        spill_q.frame  <= owner ? probe_frame_i : victim_q.frame;
        state_q        <= hit_q ? Install : owner && remap ? Write : Read;
      end
      Read: if (req_ready_i) begin
        reading_q   <= 1'b1;
        read_lane_q <= LaneBits'(index_q);
        state_q     <= allocate && victim_q.valid ? Evict : Await;
      end
      Evict: if (act) state_q <= Collect;
      Collect: begin
        spill_q.history <= evicted_history_i;
        if (evicted_i) state_q <= Write;
      end
      Write: if (req_ready_i) begin
        writing_q <= 1'b1;
        state_q   <= Await;
      end
      Await:   if (!writing_q && (!reading_q || (rsp_valid_i && rsp_i.last))) state_q <= Install;
      Install: if (act) state_q <= Idle;
      default: state_q <= Off;
    endcase

    if (rst_i) begin
      state_q   <= Off;
      cleared_o <= 1'b0;
      reading_q <= 1'b0;
      writing_q <= 1'b0;
      arrived_q <= 1'b0;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{layout_i, rsp_i, located.page};

endmodule
