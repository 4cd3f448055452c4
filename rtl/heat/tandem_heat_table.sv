// The counts' side of the table in DRAM: fetches records for the cache, and writes its victims
// back.
//
// A miss is known by the lowest bits of its page, which are those of its set. It is busy from the
// fetch until the record has been used and any victim is in DRAM. So a page that is evicted cannot
// be fetched again before it has been written.
//
// Throughput: a request in three cycles, with one write in flight.
module tandem_heat_table
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter  cfg_t Cfg     = DefaultCfg,
  localparam int   Misses  = heat_misses(Cfg),
  localparam int   TagBits = $clog2(Misses)
) (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  layout_t                    layout_i,
  output logic                       idle_o,

  // A miss, from the tags
  input  key_t                       key_i,
  output logic                       can_fetch_o,
  input  logic                       fetch_i,
  input  key_t                       victim_i,

  // The misses whose records are here, and the reading of one
  output logic [Misses-1:0]          arrived_o,
  input  logic [TagBits-1:0]         fill_tag_i,
  output history_t                   fill_o,
  input  logic                       release_i,  // that miss has no victim, and so is over

  // A victim: its place is taken first, and its record follows
  output logic                       can_evict_o,
  input  logic                       evict_i,
  input  logic [TagBits-1:0]         evict_tag_i,
  input  logic                       evicted_i,
  input  history_t                   evicted_history_i,

  // Its requests, and the fabric
  output logic                       req_valid_o,
  input  logic                       req_ready_i,
  output req_t                       req_o,
  input  bus_t                       bus_i,
  input  logic [Cfg.DataWidth-1:0]   rsp_data_i,
  output logic [Cfg.DataWidth-1:0]   fetch_data_o,
  output logic [Cfg.DataWidth/8-1:0] fetch_strb_o
);

  localparam int HistoryBits = history_bits(Cfg.StampBits);

  typedef logic [TagBits-1:0]                               miss_t;
  typedef logic [$clog2(Cfg.DramBytes/64'(RecordBytes))-1:0] index_t;

  typedef struct packed {
    logic                    persistent;
    logic [Cfg.PageBits-1:0] page;
  } name_t;

  function automatic name_t name_of(key_t key);
    logic unused_upper_bits = ^key;
    return '{persistent: key.space == SpacePersistent, page: Cfg.PageBits'(key.page)};
  endfunction

  logic [HistoryBits-1:0]   fills_q[Misses], field, victim_q;
  logic [$bits(name_t)-1:0] victims_q[Misses];
  logic [Misses-1:0]        busy_q, begun, came, released, cleaned;
  miss_t                    came_tag, victim_tag_q, read_tag_q;
  name_t                    wanted_q, next;
  index_t                   record_q;
  logic [1:0]               victim_record_q;
  logic arriving, written, wants_read_q, wants_write_q, evicting_q, write_q, start;

  assign can_fetch_o = !busy_q[miss_t'(key_i.page)] && !wants_read_q;
  assign can_evict_o = !evicting_q;
  assign fill_o      = history_t'(fills_q[fill_tag_i]);
  assign idle_o      = busy_q == '0;

  // A write goes first, since the steps may be waiting for it.
  assign start = !req_valid_o && (wants_read_q || wants_write_q);
  assign next  = wants_write_q ? victims_q[victim_tag_q] : wanted_q;
  assign req_o = record_request(Cfg.DataWidth, EntryBytes, HistoryBits, record_index_t'(record_q),
                                write_q, '{source: SourceHeat, slot: slot_t'(read_tag_q)});

  tandem_fabric_record #(
    .DataWidth(Cfg.DataWidth), .Source(SourceHeat), .FirstByte(EntryBytes), .Width(HistoryBits),
    .Reads(Misses)
  ) u_record (
    .clk_i, .rst_i, .asked_i(req_valid_o && !write_q), .asked_tag_i(read_tag_q),
    .asked_record_i(2'(record_q)), .valid_o(arriving), .tag_o(came_tag), .field_o(field),
    .write_field_i(victim_q), .write_record_i(victim_record_q), .written_o(written),
    .bus_i, .rsp_data_i, .fetch_data_o, .fetch_strb_o
  );

  tandem_decode #(.Width(Misses)) u_begun (
    .valid_i(wants_read_q), .index_i(miss_t'(wanted_q.page)), .onehot_o(begun)
  );
  tandem_decode #(.Width(Misses)) u_came (.valid_i(arriving), .index_i(came_tag), .onehot_o(came));
  tandem_decode #(.Width(Misses)) u_released (
    .valid_i(release_i), .index_i(fill_tag_i), .onehot_o(released)
  );
  tandem_decode #(.Width(Misses)) u_cleaned (
    .valid_i(written), .index_i(victim_tag_q), .onehot_o(cleaned)
  );

  always_ff @(posedge clk_i) begin
    busy_q    <= (busy_q | begun) & ~released & ~cleaned;
    arrived_o <= (arrived_o | came) & ~released & ~cleaned;
    if (arriving) fills_q[came_tag] <= field;

    if (req_ready_i) req_valid_o <= 1'b0;
    if (start) begin
      {req_valid_o, write_q, read_tag_q} <= {1'b1, wants_write_q, miss_t'(next.page)};
      record_q <= index_t'(record_of(layout_i, '{
        space: next.persistent ? SpacePersistent : SpaceVolatile, page: page_t'(next.page)
      }));
      if (wants_write_q) wants_write_q <= 1'b0;
      else wants_read_q <= 1'b0;
    end
    if (req_valid_o && write_q) victim_record_q <= 2'(record_q);

    if (fetch_i) begin
      {wants_read_q, wanted_q}       <= {1'b1, name_of(key_i)};
      victims_q[miss_t'(key_i.page)] <= name_of(victim_i);
    end
    if (written) evicting_q <= 1'b0;
    if (evict_i) {evicting_q, victim_tag_q} <= {1'b1, evict_tag_i};
    if (evicted_i) {wants_write_q, victim_q} <= {1'b1, HistoryBits'(evicted_history_i)};

    if (rst_i) {busy_q, arrived_o, req_valid_o, wants_read_q, wants_write_q, evicting_q} <= '0;
  end

  logic unused_upper_bits;
  assign unused_upper_bits = ^evicted_history_i;

endmodule
