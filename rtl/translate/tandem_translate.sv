// Translation: page to frame and state, from a cache of the table in DRAM.
//
// It answers the keys that `commit` looks up. On a miss it offers the read of the entry, which
// `commit` queues in place of the request. Many such misses are in flight, each entry is fetched
// once, and neither a fill nor a change stops the lookups.
//
// Latency: two cycles. A fetched entry can be looked up four cycles after DRAM's answer.
// Throughput: one lookup, one miss and one fill a cycle.
module tandem_translate
  import tandem_pkg::*;
  import tandem_ecc_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
#(
  parameter cfg_t Cfg     = DefaultCfg,
  parameter int   Clients = 3
) (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  layout_t                    layout_i,
  input  logic                       clear_i,  // start-up may clear the table
  output logic                       cleared_o,
  output logic                       idle_o,   // no miss and no call is under way
  output logic                       fatal_o,  // an entry is beyond correction; a pulse
  output table_status_t              status_o,

  // Lookups: the key in cycle 0, and the rest in cycle 2
  input  key_t                       key_i,
  output translation_t               translation_o,
  output req_t                       entry_req_o,  // the read that would fetch the entry
  input  outcome_t                   outcome_i,
  output logic [Cfg.Misses-1:0]      misses_o,     // those in flight, by tag

  // The clients that read and change entries, and the lookups that this takes
  input  table_call_t                calls_i[Clients],
  output table_answer_t              answers_o[Clients],
  output logic                       lookup_valid_o,
  output lookup_t                    lookup_o,
  input  logic                       lookup_grant_i,
  input  reply_t                     reply_i,

  // Its writes to DRAM, and the fabric
  output logic                       req_valid_o,
  input  logic                       req_ready_i,
  output req_t                       req_o,
  input  bus_t                       bus_i,
  input  logic [Cfg.DataWidth-1:0]   rsp_data_i,
  output logic [Cfg.DataWidth-1:0]   fetch_data_o,
  output logic [Cfg.DataWidth/8-1:0] fetch_strb_o
);

  localparam int EntryBits  = entry_bits(Cfg.PageBits);
  localparam int StoredBits = EntryBits + $bits(ecc_check_t);
  localparam int RecordBits = $clog2(Cfg.DramBytes / 64'(RecordBytes));

  typedef logic [$clog2(Cfg.Misses)-1:0] miss_t;
  typedef logic [RecordBits-1:0]         index_t;

  // An entry with its place in the cache.
  typedef struct packed {
    key_t   key;
    way_t   way;
    entry_t entry;
  } placed_t;

  // ---------------------------------------------------------------------------------------------
  // Lookups

  key_t    key_q, arrived_key;
  index_t  record_q;
  way_t    way, arrived_way, way_q;
  entry_t  entry_q;
  miss_t   miss, arrived_tag;
  placed_t store_q, update;
  logic    cache_cleared, damaged, cache_ruined, storing_q, arrived, updating, locked_q;

  tandem_translate_cache #(.Cfg(Cfg)) u_cache (
    .clk_i, .rst_i, .cleared_o(cache_cleared), .key_i,
    .hit_o(translation_o.hit), .entry_o(translation_o.entry), .way_o(way), .damaged_o(damaged),
    .ruined_o(cache_ruined), .use_i(outcome_i.used),
    .write_i(storing_q), .write_way_i(store_q.way), .write_key_i(store_q.key),
    .write_entry_i(store_q.entry)
  );

  tandem_translate_misses #(.Cfg(Cfg)) u_misses (
    .clk_i, .rst_i, .busy_o(misses_o), .key_i(key_q), .hit_i(translation_o.hit), .way_i(way),
    .pending_o(translation_o.pending), .can_fetch_o(translation_o.can_fetch), .tag_o(miss),
    .fetch_i(outcome_i.fetch), .arrived_i(arrived), .arrived_tag_i(arrived_tag),
    .arrived_key_o(arrived_key), .arrived_way_o(arrived_way)
  );

  assign translation_o.locked = locked_q;
  assign translation_o.miss   = slot_t'(miss);
  assign entry_req_o          = record_request(Cfg.DataWidth, 0, StoredBits,
                                               record_index_t'(record_q), 1'b0,
                                               '{source: SourceTable, slot: slot_t'(miss)});

  always_ff @(posedge clk_i) begin
    key_q    <= key_i;
    record_q <= index_t'(record_of(layout_i, key_q));
    locked_q <= updating && key_q == update.key;
    entry_q  <= translation_o.entry;
    way_q    <= way;
  end

  // ---------------------------------------------------------------------------------------------
  // Fills and changes. DRAM's answers cannot wait, so they go first to the cache's write port.

  logic [EntryBits-1:0] stored;
  ecc_check_t           stored_check, check_q;
  index_t               update_record_q;
  placed_t              fill;
  logic                 filling, corrected, ruined, store_valid, write_valid, written;

  tandem_fabric_record #(
    .DataWidth(Cfg.DataWidth), .Source(SourceTable), .Width(StoredBits), .Reads(Cfg.Misses)
  ) u_record (
    .clk_i, .rst_i, .asked_i(outcome_i.fetch), .asked_tag_i(miss), .asked_record_i(2'(record_q)),
    .valid_o(arrived), .tag_o(arrived_tag), .field_o({stored, stored_check}),
    .write_field_i({EntryBits'(update.entry), check_q}), .write_record_i(2'(update_record_q)),
    .written_o(written), .bus_i, .rsp_data_i, .fetch_data_o, .fetch_strb_o
  );

  tandem_translate_decode #(.Cfg(Cfg)) u_decode (
    .clk_i, .rst_i, .layout_i, .valid_i(arrived), .key_i(arrived_key), .stored_i(stored),
    .check_i(stored_check), .valid_o(filling), .key_o(fill.key), .entry_o(fill.entry),
    .corrected_o(corrected), .ruined_o(ruined)
  );

  way_t fill_way_q;
  assign fill.way = fill_way_q;

  always_ff @(posedge clk_i) begin
    fill_way_q <= arrived_way;
    storing_q  <= (filling || store_valid) && !rst_i;
    store_q    <= filling ? fill : update;
    if (store_valid) begin
      check_q         <= check_of(Hsiao, ecc_data_t'(EntryBits'(update.entry)));
      update_record_q <= index_t'(record_of(layout_i, update.key));
    end
  end

  table_call_t   calls[Clients+1];
  table_answer_t answers[Clients+1];
  logic          update_idle;

  assign calls[0:Clients-1] = calls_i;
  assign answers_o          = answers[0:Clients-1];
  assign lookup_o           = '{key: update.key, default: '0};

  tandem_translate_update #(.Cfg(Cfg), .Clients(Clients + 1)) u_update (
    .clk_i, .rst_i, .idle_o(update_idle), .pages_in_use_o(status_o.pages_in_use),
    .poisoned_o(status_o.poisoned), .calls_i(calls), .answers_o(answers), .lookup_valid_o,
    .lookup_grant_i, .reply_i, .found_i(entry_q), .found_way_i(way_q),
    .locked_o(updating), .key_o(update.key), .entry_o(update.entry), .way_o(update.way),
    .store_valid_o(store_valid), .store_ready_i(!filling), .write_valid_o(write_valid),
    .write_ready_i(req_ready_i), .written_i(written)
  );

  // The core has failed before any lookup that found a ruined entry can commit.
  tandem_translate_errors u_errors (
    .clk_i, .rst_i, .cache_repaired_i(outcome_i.fetch && damaged), .dram_corrected_i(corrected),
    .dram_key_i(fill.key), .ruined_i(ruined || (outcome_i.fetch && cache_ruined)),
    .call_o(calls[Clients]), .done_i(answers[Clients].done), .corrected_o(status_o.corrected),
    .fatal_o
  );

  // ---------------------------------------------------------------------------------------------
  // Start-up

  req_t clear_req;
  logic clear_valid, clear_idle, table_cleared;

  tandem_translate_clear #(.Cfg(Cfg)) u_clear (
    .clk_i, .rst_i, .layout_i, .start_i(clear_i), .idle_o(clear_idle), .done_o(table_cleared),
    .req_valid_o(clear_valid), .req_ready_i, .req_o(clear_req), .bus_i
  );

  assign cleared_o   = cache_cleared && table_cleared;
  assign idle_o      = clear_idle && update_idle && misses_o == '0 && !calls[Clients].valid;
  assign req_valid_o = clear_valid || write_valid;
  assign req_o       = !table_cleared ? clear_req :
                       record_request(Cfg.DataWidth, 0, StoredBits,
                                      record_index_t'(update_record_q), 1'b1,
                                      '{source: SourceTable, slot: '0});

endmodule
