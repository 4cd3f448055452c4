// The page map: translates the ports' requests, commits them to a tier, and counts them by page.
//
// Latency: a request that hits is in its tier's queue two cycles after its grant. Throughput: one
// request a cycle, from any mix of ports.
module tandem_map
  import tandem_pkg::*;
#(
  parameter int NumPorts       = 2,
  parameter int DataWidth      = 128,
  parameter int PageBytes      = 4096,
  parameter int MediaLineBytes = 256,
  parameter int PageBits       = 14,
  parameter int DramAddrBits   = 25,
  parameter int CacheEntries   = 2048,
  parameter int StampBits      = 16,
  parameter int ProbeClients   = 5
) (
  input  logic                    clk_i,
  input  logic                    rst_i,

  input  layout_t                 layout_i,
  input  logic                    start_i,
  output logic                    cleared_o,
  input  logic                    serve_probes_i,
  input  logic                    serve_tenants_i,
  input  logic                    failed_i,
  input  logic                    yield_i,  // grant nothing in this cycle
  output logic                    idle_o,   // no lookup, probe or table access is under way
  output logic                    damaged_o,  // an entry has failed its check; a pulse

  input  logic [2*NumPorts-1:0]   lookup_valid_i,
  input  lookup_t                 lookups_i[2*NumPorts],
  output logic [2*NumPorts-1:0]   lookup_grant_o,
  output reply_t                  replies_o[2*NumPorts],

  input  logic [ProbeClients-1:0] probe_valid_i,
  input  probe_t                  probes_i[ProbeClients],
  output logic [ProbeClients-1:0] probe_done_o,
  output probe_result_t           probe_result_o,

  input  stamp_t                  stamp_i,
  input  stamp_t                  last_stamp_i,
  input  swap_state_t             swap_i,
  input  logic                    copy_valid_i,
  output logic                    copy_ready_o,
  input  logic                    copy_nvm_i,
  input  req_t                    copy_i,

  input  range_t                  ranges_i[NumPorts],
  input  logic [2*NumPorts-1:0]   open_i,
  output logic [2*NumPorts-1:0]   throttled_o,
  output logic [NumPorts-1:0]     trespass_o,
  output usage_t                  usage_o,

  output commit_t                 commit_o,
  output access_t                 access_o,
  output logic [2*NumPorts-1:0]   backlog_o,  // requesters that wait for their turn at the table
  output logic                    fill_o,   // a tenant's request missed the cache
  output logic                    retry_o,  // a tenant's request was refused

  input  logic [1:0]              room_i,
  input  logic [1:0]              senior_room_i,
  output logic [1:0]              push_o,
  output req_t                    req_o,
  input  logic                    rsp_valid_i,
  input  rsp_t                    rsp_i,
  input  logic [DataWidth-1:0]    rsp_data_i,
  input  logic                    ack_valid_i,
  input  source_t                 ack_source_i,
  input  beat_t                   fetch_beat_i,
  output logic [DataWidth-1:0]    fetch_data_o,
  output logic [DataWidth/8-1:0]  fetch_strb_o
);

  localparam int Probe      = 2 * NumPorts;
  localparam int Requesters = Probe + 1;
  localparam int SetBits    = $clog2(CacheEntries / CacheWays);

  logic [Requesters-1:0]             grant, choice, accept, retry, senior, open, throttled, backlog;
  logic [index_bits(Requesters)-1:0] index;
  verdict_e                          verdict;
  slot_t                             reply_slot;
  lookup_t                           lookup;
  probe_t                            probe;
  logic probe_valid, table_busy, table_claimed, table_hold, table_valid, own_ready;

  tandem_map_issue #(.Requesters(Requesters)) u_issue (
    .clk_i, .rst_i, .valid_i({probe_valid, lookup_valid_i}),
    .enable_i({serve_probes_i, {Probe{serve_tenants_i}}}),
    .hold_i(yield_i || table_hold || table_valid || copy_valid_i),
    .grant_o(grant), .choice_o(choice), .index_o(index), .accept_i(accept), .retry_i(retry),
    .verdict_i(verdict), .failed_i, .table_busy_i(table_busy), .open_i(open), .room_i,
    .senior_room_i, .throttled_o(throttled), .backlog_o(backlog), .senior_o(senior),
    .table_claimed_o(table_claimed)
  );

  assign open        = {1'b1, open_i};
  assign throttled_o = throttled[Probe-1:0];
  assign backlog_o   = backlog[Probe-1:0];

  logic unused_probe;
  assign unused_probe = throttled[Probe] ^ backlog[Probe];

  assign lookup_grant_o = grant[Probe-1:0];

  always_comb begin
    lookup = '0;
    if (choice[Probe]) lookup.key = probe.key;
    for (int r = 0; r < Probe; r++) begin
      if (choice[r]) lookup |= lookups_i[r];
    end
  end

  resp_e resp;
  assign resp = verdict == VerdictDecerr ? RespDecerr :
                verdict == VerdictSlverr ? RespSlverr : RespOkay;

  for (genvar r = 0; r < Probe; r++) begin : gen_reply
    assign replies_o[r] = '{accept: accept[r], retry: retry[r], resp: resp, slot: reply_slot};
  end

  assign retry_o = |retry[Probe-1:0];
  assign fill_o  = retry_o && verdict == VerdictWaitFill;

  logic         hit, is_probe, servable, miss, count, pipeline_empty, bad_tag, bad_record;
  logic         tag_write, tag_clear, table_count, table_quiet, probes_idle;
  way_t         way, table_way;
  key_t         key;
  frame_t       cached_frame, frame, counted_frame;
  cache_entry_t victim, table_entry;
  count_op_t    count_op, table_count_op;
  req_t         table_req;
  history_t     fill, history;
  notify_e      notify;

  tandem_map_tags #(.PageBits(PageBits), .CacheEntries(CacheEntries)) u_tags (
    .clk_i, .key_i(lookup.key), .hit_o(hit), .way_o(way), .frame_o(cached_frame),
    .victim_o(victim), .damaged_o(bad_tag), .use_i(count && !is_probe),
    .write_i(tag_write), .write_set_i(tag_clear), .write_way_i(table_way),
    .write_entry_i(table_entry)
  );

  // The core then fails before any lookup can commit on the strength of that entry.
  always_ff @(posedge clk_i) damaged_o <= !rst_i && (bad_record || (bad_tag && servable));

  assign copy_ready_o = own_ready && !table_valid;
  assign idle_o       = pipeline_empty && !commit_o.valid && table_quiet && probes_idle;

  tandem_map_commit #(
    .NumPorts(NumPorts), .DataWidth(DataWidth), .PageBytes(PageBytes),
    .MediaLineBytes(MediaLineBytes)
  ) u_commit (
    .clk_i, .rst_i, .failed_i, .volatile_pages_i(layout_i.volatile_pages),
    .persistent_pages_i(layout_i.persistent_pages), .swap_i, .ranges_i, .open_i(open),
    .grant_i(grant), .index_i(index), .lookup_i(lookup), .remap_i(probe.op == ProbeRemap),
    .hit_i(hit), .frame_i(cached_frame), .senior_i(senior), .room_i, .senior_room_i,
    .table_busy_i(table_busy), .table_claimed_i(table_claimed),
    .key_o(key), .frame_o(frame), .probe_o(is_probe), .servable_o(servable), .miss_o(miss),
    .count_o(count), .count_op_o(count_op),
    .own_valid_i(table_valid || copy_valid_i), .own_ready_o(own_ready),
    .own_nvm_i(!table_valid && copy_nvm_i), .own_i(table_valid ? table_req : copy_i),
    .push_o, .req_o,
    .accept_o(accept), .retry_o(retry), .verdict_o(verdict), .slot_o(reply_slot), .commit_o,
    .usage_o, .trespass_o, .empty_o(pipeline_empty)
  );

  tandem_map_counters #(.IndexBits($clog2(CacheEntries)), .StampBits(StampBits)) u_counters (
    .clk_i, .rst_i, .stamp_i, .last_stamp_i, .valid_i(count || table_count),
    .op_i(table_count ? table_count_op : count_op),
    .index_i(table_count ? {SetBits'(table_entry.key.page), table_way} : {SetBits'(key.page), way}),
    .key_i(key), .frame_i(table_count ? table_entry.frame : frame), .fill_i(fill),
    .probe_op_i(probe.op),
    .notify_o(notify), .frame_o(counted_frame), .history_o(history), .access_o
  );

  tandem_map_table #(
    .DataWidth(DataWidth), .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes),
    .PageBits(PageBits), .DramAddrBits(DramAddrBits), .CacheEntries(CacheEntries)
  ) u_table (
    .clk_i, .rst_i, .layout_i, .start_i, .cleared_o,
    .miss_i(miss), .key_i(key), .hit_i(hit), .way_i(way), .victim_i(victim),
    .is_probe_i(is_probe), .probe_op_i(probe.op), .probe_frame_i(probe.frame), .busy_o(table_busy),
    .quiet_o(table_quiet), .damaged_o(bad_record),
    .hold_o(table_hold), .pipeline_empty_i(pipeline_empty),
    .tag_write_o(tag_write), .tag_clear_o(tag_clear), .way_o(table_way), .entry_o(table_entry),
    .count_o(table_count), .count_op_o(table_count_op), .fill_o(fill),
    .evicted_i(notify == NotifyEvict), .evicted_history_i(history),
    .req_valid_o(table_valid), .req_ready_i(own_ready), .req_o(table_req),
    .rsp_valid_i(rsp_valid_i && rsp_i.tag.source == SourceTable), .rsp_i, .rsp_data_i,
    .ack_valid_i(ack_valid_i && ack_source_i == SourceTable),
    .fetch_beat_i, .fetch_data_o, .fetch_strb_o
  );

  tandem_map_probe #(.Clients(ProbeClients)) u_probe (
    .clk_i, .rst_i, .failed_i, .valid_i(probe_valid_i), .probes_i, .done_o(probe_done_o),
    .result_o(probe_result_o), .idle_o(probes_idle),
    .lookup_valid_o(probe_valid), .probe_o(probe), .lookup_grant_i(grant[Probe]),
    .retry_i(retry[Probe]), .reject_i(accept[Probe] && resp != RespOkay),
    .answer_i(notify == NotifyProbe), .answer_frame_i(counted_frame),
    .answer_history_i(history)
  );

endmodule
