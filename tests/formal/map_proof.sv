// The page table is a faithful map. Whatever is cached, evicted or filled, a page is found in the
// frame that its last remap gave it, or else in its home frame, so a persistent page is always in
// the NVM. That also holds with damaged records and, under UPSETS, damaged tags: the map then fails
// before it uses them. One page is watched, and it is any page.
//
// It also asserts the timing of replies, which the ports' proofs assume, and that the map keeps to
// the queues' room.
module map_proof
  import tandem_pkg::*;
#(
  parameter bit Damage = 1'b0
) (
  input logic       clk_i,
  input logic [1:0] valid_i,
  input logic [3:0] keys_i[3],  // the two requesters', and the probe's
  input logic       owner_i,
  input logic [2:0] op_i,
  input logic [4:0] frame_i,
  input logic       probe_i,
  input logic [1:0] room_i,
  input logic       rsp_i,
  input logic       ack_i,
  input logic [5:0] other_record_i,
  input logic       damage_i
);

  // Two sets of four ways. DRAM has two frames, and a page of tables.
  localparam int Volatile = 6, Persistent = 4, DramFrames = 2, NvmFrames = 8, Table = 64;
  localparam int Owners = Table + Volatile + Persistent;
  localparam layout_t Layout = '{
    dram_pages: 3, dram_frames: page_t'(DramFrames), nvm_frames: page_t'(NvmFrames),
    volatile_pages: page_t'(Volatile), persistent_pages: page_t'(Persistent),
    volatile_base: record_index_t'(Table), persistent_base: record_index_t'(32'(Table + Volatile)),
    owner_base: record_index_t'(Owners)
  };

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  function automatic key_t key_of(logic [3:0] bits);
    return '{space: bits[3] ? SpacePersistent : SpaceVolatile, page: page_t'(bits[2:0])};
  endfunction

  function automatic frame_t frame_of(logic [4:0] bits);
    return '{nvm: bits[4], index: page_t'(bits[3:0])};
  endfunction

  logic [3:0] watched_q;
  logic [4:0] home, truth_q;
  logic [6:0] place;  // of its record

  always_ff @(posedge clk_i) watched_q <= watched_q;
  always_comb begin
    automatic int page = int'(watched_q[2:0]);
    assume (page < (watched_q[3] ? Persistent : Volatile));
    if (watched_q[3]) home = {1'b1, 4'(NvmFrames - 1 - page)};
    else home = page < DramFrames ? {1'b0, 4'(page)} : {1'b1, 4'(page - DramFrames)};
    place = 7'(Table + page + (watched_q[3] ? Volatile : 0));
  end

  logic          cleared, damaged, failed_q, probing_q, done, rsp, ack;
  logic [1:0]    grant, push;
  lookup_t       lookups[2];
  reply_t        replies[2];
  probe_t        probe_q;
  probe_result_t result;
  req_t          req;
  record_t       read, written;

  for (genvar r = 0; r < 2; r++) begin : gen_lookup
    assign lookups[r] = '{key: key_of(keys_i[r]), default: '0};
  end

  // verilator lint_off PINCONNECTEMPTY
  tandem_map #(
    .NumPorts(1), .PageBytes(512), .MediaLineBytes(512), .PageBits(4), .DramAddrBits(11),
    .CacheEntries(8), .ProbeClients(1)
  ) dut (
    .clk_i, .rst_i(rst), .layout_i(Layout), .start_i(1'b1), .cleared_o(cleared),
    .serve_probes_i(cleared), .serve_tenants_i(cleared), .failed_i(failed_q), .yield_i(1'b0),
    .idle_o(), .damaged_o(damaged), .lookup_valid_i(valid_i), .lookups_i(lookups),
    .lookup_grant_o(grant), .replies_o(replies), .probe_valid_i(probing_q), .probes_i('{probe_q}),
    .probe_done_o(done), .probe_result_o(result), .stamp_i('0), .last_stamp_i('0), .swap_i('0),
    .copy_valid_i(1'b0), .copy_ready_o(), .copy_nvm_i(1'b0), .copy_i('0), .ranges_i('{'0}),
    .open_i('1), .throttled_o(), .trespass_o(), .usage_o(), .commit_o(), .access_o(), .fill_o(),
    .backlog_o(),
    .retry_o(), .room_i, .senior_room_i(room_i), .push_o(push), .req_o(req),
    .rsp_valid_i(rsp), .rsp_i('{tag: {SourceTable, slot_t'(0)}, last: 1'b1, default: '0}),
    .rsp_data_i(read), .ack_valid_i(ack), .ack_source_i(SourceTable), .fetch_beat_i('0),
    .fetch_data_o(written), .fetch_strb_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  // The DRAM keeps the watched record. For the others it gives anything that is asserted possible
  // of that one. A write's data is fetched as late as can be.
  logic       own, hits, reading_q, writing_q, read_hits_q, write_hits_q, persistent_q;
  logic [5:0] stored_q, fetched_q;

  assign own  = push != 0 && req.tag.source == SourceTable;
  assign hits = req.addr >> 4 == addr_t'(place) || req.len != 0;  // the clearing
  assign rsp  = rsp_i && reading_q;
  assign ack  = ack_i && writing_q;

  always_comb begin
    automatic logic [5:0] bits = read_hits_q && !(Damage && damage_i) ? fetched_q : other_record_i;
    if (persistent_q && !read_hits_q && !(Damage && damage_i)) bits[4] = 1'b1;
    read       = '{placed: bits[5], frame: frame_of(bits[4:0]), history: '0, check: '0};
    read.check = check_of(read) ^ 16'(Damage && damage_i);
  end

  always_ff @(posedge clk_i) begin
    if (rsp) reading_q <= 1'b0;
    if (ack) writing_q <= 1'b0;
    if (ack && write_hits_q) stored_q <= {written.placed, written.frame.nvm, 4'(written.frame)};
    if (own && req.write) {writing_q, write_hits_q} <= {1'b1, hits};
    if (own && !req.write) {reading_q, read_hits_q, fetched_q} <= {1'b1, hits, stored_q};
    if (own && !req.write) persistent_q <= int'(req.addr >> 4) inside {[Table+Volatile:Owners-1]};
    failed_q <= failed_q || damaged;
    if (rst) {reading_q, writing_q, failed_q} <= '0;
  end

  // The probes of swap_proof's engine, and those of software.
  logic watching, remapping, installs;
  assign installs  = dut.tag_write && dut.table_entry.valid && dut.u_table.probe_q;
  assign watching  = probing_q && probe_q.key == key_of(watched_q);
  assign remapping = watching && probe_q.op == ProbeRemap;

  always_ff @(posedge clk_i) begin
    if (!probing_q) begin
      probing_q <= probe_i && op_i <= ProbeUnpin && !(op_i == ProbeRemap && keys_i[2][3]);
      probe_q   <= '{op: probe_op_e'(op_i), key: key_of(keys_i[2]), frame: frame_of(frame_i)};
      if (owner_i) probe_q.key <= '{space: SpaceOwner, page: page_t'(keys_i[2][0])};
    end
    if (done) probing_q <= 1'b0;
    if (remapping && installs) truth_q <= {probe_q.frame.nvm, 4'(probe_q.frame)};
    if (rst) {probing_q, truth_q} <= {1'b0, home};
  end

  // A lookup commits two cycles after its grant, and is answered after three.
  logic [1:0]      watched_lookup_q;
  logic [2:0][1:0] flying_q;
  logic [1:0]      retry, accept;
  logic            commit, committed_q;
  frame_t          frame;

  assign retry  = {replies[1].retry, replies[0].retry};
  assign accept = {replies[1].accept, replies[0].accept};
  assign commit = push != 0 && !own;
  assign frame  = '{nvm: push[1], index: page_t'(req.addr >> 9)};

  always_ff @(posedge clk_i) begin
    watched_lookup_q <= {watched_lookup_q[0], keys_i[2'(grant[1])] == watched_q};
    flying_q         <= rst ? '0 : {flying_q[1] & ~retry, flying_q[0] & ~retry, grant};
    committed_q      <= !rst && commit;
    if (!rst) begin
      if (commit && watched_lookup_q[1]) begin
        assert (frame == frame_of(truth_q));
        assert (!watched_q[3] || (push == 2'b10 && req.durable == req.write));
      end
      if (done && watching && !result.error) assert (result.frame == frame_of(truth_q));
      if (done && remapping && !result.error) assert (result.frame == probe_q.frame);
      if (own) assert (push == 2'b01 && req.addr >> 9 == 2 && !(req.write ? writing_q : reading_q));

      assert ((accept | retry) == flying_q[2] && (accept & retry) == 0 && (grant & retry) == 0);
      assert (committed_q == (accept != 0 && replies[0].resp == RespOkay));
      assert (!commit || (push & ~room_i) == 0);
      assert (!done || probing_q);
      assert (Damage || !damaged);

      cover (commit && committed_q && grant != 0);  // one request a cycle
      if (Damage) begin
        cover (dut.bad_record);
        cover (dut.bad_tag && dut.servable);
      end else begin
        cover (commit && watched_lookup_q[1] && truth_q != home);
        cover (own && req.write && hits && cleared);  // an eviction
      end
    end
  end

  `include "map.svh"

endmodule
