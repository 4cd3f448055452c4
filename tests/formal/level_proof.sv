// Data survives gap moves, and power loss during them. One line, any, is followed through any
// traffic, moves, stalls and media errors, in a device of any size up to 16 media lines, and up to
// a fail-stop, after which no request succeeds (fabric_proof and order_proof):
//
// - every read of it goes to a slot that holds its last write;
// - so does the newest durable record, and so does one that is being written or has failed;
// - a record counts one more move than the last, and goes to the next line of its region's ring;
// - a durable write stays one.
//
// The medium serves requests in the order of their pushes, and a copy is garbage until it has been
// acknowledged. A line that the spare stage has poisoned counts as read. The permutation is off
// here: scramble_proof covers it.
module level_proof
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter int Regions = 2
) (
  input logic       clk_i,
  input logic [3:0] size_i,
  input logic [3:0] line_i,
  input logic       push_i,
  input logic       write_i,
  input logic       room_i,
  input logic       due_i,
  input logic       region_i,
  input logic       behind_i,
  input logic       query_i,
  input logic       answer_i,
  input logic       error_i,
  input logic       poison_i
);

  localparam logic [3:0] R   = 4'(Regions);
  localparam cfg_t       Cfg = '{
    MediaLineBytes: 256, LineAddrBits: 4, RegionBits: 1, QueueDepth: 4, HasWear: 1, default: '0
  };

  typedef logic [3:0] line_t;

  // Reset, then a format: record 0 for each region.
  logic [4:0] age_q = '0;
  logic       rst, mounted, legal;
  line_t      size_q, followed_q, rings;
  geometry_t  geometry;

  always_ff @(posedge clk_i) begin
    age_q <= {age_q[3:0], 1'b1};
    if (rst) {size_q, followed_q} <= {size_i, line_i};
  end

  assign rst      = !age_q[0];
  assign mounted  = age_q[4];
  assign legal    = followed_q < size_q && size_q % R == 0 && size_q <= 13 - 2 * R;
  assign rings    = 2 + size_q + R;
  assign geometry = '{
    data_lines: media_line_t'(size_q), regions: media_line_t'(R), base: 2,
    region_mask: media_line_t'(R) - 1, rings: media_line_t'(rings), lines: 15, default: '0
  };

  room_t       room;
  media_line_t ring_line;
  logic        pushed, own_valid_q, busy_q, error_q, poisoned_q, stopped, reading, forget;
  req_t        req, own_q, out;
  line_t       head;
  transfer_t   transfer;
  gap_record_t record;

  assign head = line_t'(ring_line);

  // The tag says whether a request is for the line that is followed.
  assign req = '{
    addr: addr_t'({line_i, 8'b0}), write: write_i, durable: line_i == followed_q,
    tag: tag_t'(line_i == followed_q), default: '0
  };

  // verilator lint_off PINCONNECTEMPTY
  tandem_level #(.Cfg(Cfg)) dut (
    .clk_i, .rst_i(rst), .geometry_i(geometry), .keys_i('0), .mounted_i(mounted), .failed_i(1'b0),
    .recovery_i('{
      region: region_t'(age_q[2]), clear: age_q[0] && !age_q[1],
      load: '{record: !age_q[2], index: 24, default: '0},
      head: media_line_t'(line_t'(rings | line_t'(age_q[1]))), store: age_q[1] && !age_q[3],
      default: '0
    }),
    .record_o(record), .head_o(ring_line),
    .due_i, .due_region_i(region_i && R > 1), .take_o(), .behind_i, .moving_o(),
    .stopped_o(stopped), .query_i, .query_region_i(region_t'(region_i)), .querying_o(),
    .moves_o(), .forget_i(1'b0), .percent_moves_i('0), .life_o(), .line_o(),
    .forget_error_o(forget), .reading_o(reading), .condemned_o(), .poisoned_i(poisoned_q),
    .invert_i(1'b0), .place_i('0), .step_o(), .inverted_o(),
    .transfer_o(transfer), .pass_o(), .busy_i(busy_q), .error_i(error_q),
    .own_valid_i(own_valid_q), .own_i(own_q),
    .push_i(push_i && room.favored && mounted && line_i < size_q), .req_i(req), .room_o(room),
    .room_i, .push_o(pushed), .req_o(out)
  );
  // verilator lint_on PINCONNECTEMPTY

  function automatic line_t slot_of(line_t line, line_t start, line_t gap, line_t size);
    logic [4:0] turned = 5'(line) + 5'(start);
    if (turned >= 5'(size)) turned -= 5'(size);
    return 4'd2 + line_t'(turned) + (turned >= 5'(gap) ? R : '0);
  endfunction

  function automatic logic in_ring(line_t line, line_t owner, line_t first);
    return line >= first && line < 15 && line % R == owner;
  endfunction

  logic [15:0] holds_q;  // the slots that hold the last write
  logic        buffered_q, whole_q, ours_q, recorded_q, answered, recording;
  line_t       start_q, gap_q, slot, own_slot, old_slot, new_slot;

  moves_t last_moves, next_moves;
  line_t  last_head, next_head;
  logic [7:0] unused_pointers;

  assign {last_moves, unused_pointers, last_head} = dut.u_ledger.u_entries.words_q[dut.region_q];
  assign next_moves = last_moves + 1'b1;
  assign next_head  = last_head < 15 - R ? last_head + R : rings | line_t'(dut.region_q);

  assign slot      = out.addr[11:8];
  assign own_slot  = own_q.addr[11:8];
  assign old_slot  = slot_of(followed_q, start_q, gap_q, size_q);
  assign new_slot  = slot_of(followed_q, line_t'(record.start), line_t'(record.gap), size_q);
  assign answered  = busy_q && !own_valid_q && answer_i;
  assign recording = recorded_q && ours_q && dut.locked;

  always_ff @(posedge clk_i) begin
    if (room_i) own_valid_q <= 1'b0;
    if (transfer.read || transfer.write) begin
      own_q <= '{addr: addr_t'({transfer.line, 8'b0}), write: transfer.write, default: '0};
      {own_valid_q, busy_q, whole_q} <= {2'b11, transfer.whole};
      ours_q <= line_t'(transfer.line) % R == followed_q % R;
    end

    recorded_q <= dut.locked && (recorded_q || (transfer.write && !transfer.whole));
    poisoned_q <= reading && (poisoned_q || (answered && error_i && poison_i));

    if (forget) error_q <= 1'b0;
    if (answered) {busy_q, error_q} <= {1'b0, error_i};
    if (answered && error_i && !(reading && poison_i)) buffered_q <= 1'b0;
    if (answered && !error_i && own_q.write && whole_q) holds_q[own_slot] <= buffered_q;
    if (answered && !error_i && own_q.write && recording) begin
      {start_q, gap_q} <= {line_t'(record.start), line_t'(record.gap)};
    end

    if (pushed && own_valid_q) begin
      if (!out.write) buffered_q <= holds_q[slot];
      else if (whole_q) holds_q[slot] <= 1'b0;
    end else if (pushed && out.write) begin
      if (out.tag[0]) {holds_q, buffered_q} <= {16'd1 << slot, 1'b0};
      else holds_q[slot] <= 1'b0;
    end

    if (!mounted) begin
      {own_valid_q, busy_q, error_q, buffered_q, whole_q, ours_q, recorded_q, poisoned_q} <= '0;
      {start_q, gap_q} <= {4'd0, size_q};
      holds_q          <= 16'd4 << followed_q;
    end

    if (mounted && legal) begin
      assert (!(pushed && !own_valid_q && out.tag[0] && !out.write) || holds_q[slot]);
      assert (!(pushed && !own_valid_q) || out.durable == out.tag[0]);
      assert (holds_q[old_slot]);
      assert (!recording || holds_q[new_slot]);
      if (transfer.write && !transfer.whole) begin
        assert (line_t'(transfer.line) == next_head && record.moves == 64'(next_moves));
        assert (in_ring(next_head, line_t'(dut.region_q), rings));
      end
      cover (pushed && !own_valid_q && out.tag[0] && !out.write && old_slot != 2 + followed_q);
      cover (stopped);
      cover (poisoned_q && transfer.write);
    end
  end

  // The rest is asserted only so that the induction closes. First, the intake's bookkeeping.
  logic [2:0] waiting, flying;
  req_t       entries[4];

  always_comb begin
    for (int n = 0; n < 4; n++) begin
      entries[n] = dut.u_path.u_intake.entries_q[2'(n) + 2'(dut.u_path.u_intake.commit_q)];
    end
  end

  assign waiting = dut.u_path.u_intake.armed_q - dut.u_path.u_intake.commit_q;
  assign flying  = dut.u_path.u_intake.issue_q - dut.u_path.u_intake.commit_q;

  always_ff @(posedge clk_i) begin
    assert ((age_q & (age_q + 1'b1)) == 0);
    if (!rst) begin
      assert (flying == 3'($countones(dut.u_path.valid_q)) && flying <= waiting && waiting <= 4);
      assert (dut.u_path.level_q == waiting + 3'(dut.u_path.left_q) && dut.u_path.level_q <= 4);
      assert (dut.u_path.u_intake.queued_q == (waiting != flying));
      assert (dut.u_path.u_intake.write_q == 2'(dut.u_path.u_intake.armed_q));
      for (int n = 0; n < 4; n++) begin
        assert (n >= int'(waiting) || (entries[n].addr[11:8] < size_q &&
                                       entries[n].durable == entries[n].tag[0] &&
                                       entries[n].tag[0] == (entries[n].addr[11:8] == followed_q)));
      end
    end
  end

  // Then the pointers, and what each step of a move has achieved.
  localparam logic [4:0] Fetch = 1, Settle = 3, Read = 6, Copy = 11, CheckCopy = 12, Record = 13;
  localparam logic [4:0] CheckRecord = 14, Store = 15, Emit = 16, Stopped = 17;

  logic [4:0] step;
  logic [1:0] failures;
  line_t      region, starts[2], gaps[2], start, gap, new_start, new_gap, ledger_slot, source;
  logic       follows, done, stored, again, ours;

  always_comb begin
    for (int r = 0; r < 2; r++) {starts[r], gaps[r]} = dut.u_path.u_rotate.u_pointers.words_q[r];
    step        = dut.gen_move.u_move.state_q;
    failures    = dut.gen_move.u_move.failures_q;
    stored      = failures[1] || step == Stopped;  // the ledger has the new pointers already
    again       = step != 0 && (failures != 0 || step == Stopped);
    region      = step == Stopped ? dut.locked_place % R : line_t'(dut.region_q);
    start       = starts[region[0]];
    gap         = gaps[region[0]];
    new_gap     = stored ? gap : gap == 0 ? size_q : gap - R;
    new_start   = stored || gap != 0 ? start : start + R == size_q ? '0 : start + R;
    source      = 2 + new_gap + region;
    ledger_slot = slot_of(followed_q, starts[1'(followed_q % R)], gaps[1'(followed_q % R)], size_q);
    follows     = dut.locked_place == followed_q;
    ours        = followed_q % R == region;
    done        = !busy_q && !error_q;
  end

  always_ff @(posedge clk_i) begin
    if (mounted && legal) begin
      for (int r = 0; r < Regions; r++) begin
        assert (starts[r] < size_q && gaps[r] <= size_q && (starts[r] | gaps[r]) % R == 0);
        assert (dut.u_ledger.u_entries.words_q[r][11:4] == {starts[r], gaps[r]});
        assert (in_ring(dut.u_ledger.u_entries.words_q[r][3:0], line_t'(r), rings));
      end
      assert (holds_q[ledger_slot] && (recording || old_slot == ledger_slot));
      assert (step <= Read || step inside {[Copy : Stopped]});
      assert (!dut.gen_move.u_move.condemned_o && (step == 0 || !dut.gen_move.u_move.doubt_q));
      assert (dut.locked == (step >= Read || again) && reading == (step inside {Read, Copy}));
      assert ((!own_valid_q || busy_q) && !(busy_q && (error_q || (poisoned_q && reading))));
      assert (step inside {[Copy : Store]} || !(busy_q || error_q));
      assert (!poisoned_q || step inside {Copy, CheckCopy});
      assert (step == 0 || recorded_q == (again || step > Record));
      assert (!again || step >= Record || (step <= Settle && failures == 2));
      assert (!(step inside {Fetch, Emit}) || failures == 2);
      assert (!(step == Record && again) || done);

      if (dut.locked) begin
        assert (region < R && dut.locked_place < size_q && dut.locked_place % R == region);
        assert ({line_t'(record.start), line_t'(record.gap)} == {new_start, new_gap});
        assert (slot_of(dut.locked_place, new_start, new_gap, size_q) != source);
        assert (stored || slot_of(dut.locked_place, start, gap, size_q) == source);
        assert (step == Read || ours_q == ours);
      end
      if (step inside {[Read : Emit]}) begin
        assert (dut.old_gap == gap && head == next_head && record.moves == 64'(next_moves));
      end
      if (step inside {[Copy : Store]} && !(step == Record && again)) begin
        assert ({own_q.write, whole_q} == {step inside {CheckCopy, CheckRecord}, step <= Record});
        assert (step > Record || own_slot == (step == Copy ? source : 2 + gap + region));
      end
      if (dut.locked && follows) begin
        assert (holds_q[source]);
        assert (step != Copy || buffered_q || own_valid_q || (error_q && !poisoned_q));
        assert (step != CheckCopy || !busy_q || buffered_q);
        if (recorded_q || step == Record || (step == CheckCopy && done)) assert (holds_q[new_slot]);
      end
      if (recording) assert (old_slot == new_slot || (follows && old_slot == source));
      if (step == Store || (step == CheckRecord && done)) assert (!ours || old_slot == new_slot);
    end
  end

  logic unused_fields;
  assign unused_fields = ^{out, transfer, record};

endmodule
