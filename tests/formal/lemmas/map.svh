// What induction needs to know in map_proof. All of it is asserted, none assumed.

// The table's states, by their numbers:
localparam logic [3:0] Off = 0, ClearTags = 1, ClearWait = 3, Idle = 4;
localparam logic [3:0] Read = 6, Evict = 7, Collect = 8, Write = 9, Await = 10, Install = 11;

typedef struct packed {
  logic       parity, valid, persistent;
  logic [2:0] upper;
  logic [4:0] frame;
} way_entry_t;

way_entry_t   ways[4][2], taken;
cache_entry_t victim;
key_t         key;
logic [3:0]   state, holds;
logic         busy, wanted, evicts, victimized, hit, sound;

function automatic key_t key_in(way_entry_t entry, logic set);
  return entry.valid ? {1'b0, entry.persistent, page_t'({entry.upper, set})} : '1;
endfunction

function automatic logic exists(key_t any);
  return int'(any.page) < (any.space == SpaceVolatile ? Volatile :
                           any.space == SpacePersistent ? Persistent : 0);
endfunction

function automatic logic [6:0] place_of(key_t any);
  return 7'(any.page) + 7'(any.space == SpaceOwner ? Owners :
                           any.space == SpacePersistent ? Table + Volatile : Table);
endfunction

function automatic logic tells_truth(logic placed, frame_t some);
  return placed ? some == frame_of(truth_q) : home == truth_q;
endfunction

for (genvar way = 0; way < 4; way++) begin : gen_way
  for (genvar set = 0; set < 2; set++) begin : gen_set
    assign ways[way][set] = dut.u_tags.gen_way[way].u_tags.words_q[set];
  end
  assign holds[way] = key_in(ways[way][watched_q[0]], watched_q[0]) == key_of(watched_q);
end

assign {state, key, hit} = {dut.u_table.state_q, dut.u_table.key_q, dut.u_table.hit_q};
assign victim     = dut.u_table.victim_q;
assign taken      = ways[dut.table_way][key.page[0]];
assign busy       = state > Idle;
assign wanted     = busy && key == key_of(watched_q);
assign evicts     = busy && !hit && dut.u_table.allocate && victim.valid;
assign victimized = evicts && victim.key == key_of(watched_q);
assign sound      = !dut.bad_record && !damaged && !failed_q;

// The watched page's frame is in one way of its set, or on its way out, or in DRAM.
always_ff @(posedge clk_i) begin
  if (!rst && cleared && sound) begin
    assert (!watched_q[3] || truth_q == home);
    for (int way = 0; way < 4; way++) begin
      assert (!holds[way] || ways[way][watched_q[0]].frame == truth_q);
    end
    if (holds == 0 && !(victimized && (state inside {Collect, Write} || writing_q))) begin
      assert (tells_truth(stored_q[5], frame_of(stored_q[4:0])));
    end
    assert (!victimized || victim.frame == frame_of(truth_q));
    assert (!victimized || holds == (state <= Evict ? 4'b1 << dut.table_way : '0));
    assert (!wanted || holds == (hit ? 4'b1 << dut.table_way : '0));
    if (wanted && !hit && state > Read) begin
      assert (reading_q ? tells_truth(fetched_q[5], frame_of(fetched_q[4:0])) :
                          tells_truth(dut.u_table.fill.placed, dut.u_table.fill.frame));
    end
    if (busy && dut.u_table.allocate) begin
      assert (key_in(taken, key.page[0]) ==
              (hit ? key : evicts && state <= Evict ? victim.key : '1));
    end
    if (busy && state > Read && !reading_q && key.space == SpacePersistent) begin
      assert (!dut.u_table.fill.placed || dut.u_table.fill.frame.nvm);
    end
    for (int n = 0; n < 8; n++) begin
      if (ways[n/2][n%2].valid) begin
        automatic key_t its = key_in(ways[n/2][n%2], 1'(n));
        assert (!ways[n/2][n%2].persistent || ways[n/2][n%2].frame[4]);
        assert (!busy || hit || its != key);
        for (int way = 0; way < n / 2; way++) assert (its != key_in(ways[way][n%2], 1'(n)));
      end
    end
  end
end

// The table's bookkeeping is in step with the DRAM, and a probe is in one place at a time.
always_ff @(posedge clk_i) begin
  automatic logic [10:0] tokens = {
    dut.probe_valid, dut.u_commit.check_q[2], dut.u_commit.valid_q && dut.is_probe, dut.retry[2],
    dut.accept[2] && dut.resp != RespOkay, dut.u_probe.rejected_q, busy && dut.u_table.probe_q,
    dut.u_counters.read_q.op.notify == NotifyProbe,
    dut.u_counters.select_q.op.notify == NotifyProbe,
    dut.u_counters.update_q.op.notify == NotifyProbe, dut.notify == NotifyProbe
  };
  if (!rst) begin
    assert (state <= Install && cleared == (state >= Idle) && (Damage || sound));
    for (int n = 0; n < 8; n++) begin
      if (state > ClearTags || (state == ClearTags && n % 2 < int'(dut.u_table.sweep_q))) begin
        assert (!(^ways[n/2][n%2]));
        assert (!ways[n/2][n%2].valid || (cleared && exists(key_in(ways[n/2][n%2], 1'(n)))));
      end
    end
    if (!cleared) begin
      assert (truth_q == home && !reading_q && writing_q == (state == ClearWait) && sound);
      assert (!dut.u_table.reading_q && !dut.u_table.writing_q && (write_hits_q || !writing_q));
      assert (state == Off || (!written.placed && dut.u_table.index_q == (writing_q ? 96 : 64)));
    end else begin
      assert (reading_q == dut.u_table.reading_q && writing_q == dut.u_table.writing_q);
      assert (!reading_q || (state inside {[Evict:Await]} && !hit));
      assert (!reading_q || (read_hits_q == wanted && persistent_q == key.space[0]));
      assert (!writing_q || (state == Await && write_hits_q == victimized));
    end
    if (busy) begin
      assert (exists(key) || (dut.u_table.probe_q && key.space == SpaceOwner && key.page < 2));
      assert (!dut.u_table.probe_q || key == probe_q.key);
      assert (!hit || (dut.u_table.remap && exists(key) && state inside {Idle + 1, Install}));
      assert (!evicts || (exists(victim.key) && victim.key.page[0] == key.page[0]));
      assert (evicts || !(state inside {Evict, Collect}));
      assert (!evicts || state < Read || (written.placed && written.frame == victim.frame));
      assert (state != Read || dut.u_table.index_q == place_of(key));
      assert (state != Write || dut.u_table.index_q == place_of(evicts ? victim.key : key));
      assert (state != Write || evicts || key.space == SpaceOwner);
    end
    assert ($countones(tokens) == int'(dut.u_probe.client_q));
    assert (!dut.u_probe.client_q || (probing_q && dut.probe == probe_q));
    if (probing_q) begin
      assert (probe_q.op <= ProbeUnpin && probe_q.frame.index < 16 && probe_q.key.page < 8);
      assert (probe_q.key.space != SpaceOwner || probe_q.key.page < 2);
      assert (probe_q.key.space != SpacePersistent || probe_q.op != ProbeRemap);
    end
  end
end
