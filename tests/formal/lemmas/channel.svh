// Lemmas on the tandem_host_channel at `CHANNEL, with two slots and bursts of one or two words.
// The proof declares `pending_q`, `long_q`, `firsts_q` and `u_commit`.
//
// `segments` lists what has not been taken for a response, oldest first: two slots, and what is
// left of the burst that is being split.
typedef struct packed {
  logic       valid, id, first, last, two;
  logic [7:0] word;
} part_of_burst_t;

part_of_burst_t segments[4], split_now, in_slot_q[2];
lookup_t        entries[2];
logic [1:0]     queued, armed, live, out, places[2], pushed_q;
logic           newer_q;

assign split_now = '{
  valid: `CHANNEL.segment_valid, id: `CHANNEL.id, first: `CHANNEL.first, last: `CHANNEL.last,
  two: `CHANNEL.segment_o.last[2] != `CHANNEL.addr[2], word: `CHANNEL.addr[9:2]
};

function automatic segment_t segment_of(part_of_burst_t part);
  return '{first: 10'({part.word[0], 2'b00}), last: 10'({part.word[0] | part.two, 2'b11}),
           size_mask: 3};
endfunction

always_ff @(posedge clk_i) begin
  if (`CHANNEL.add) {newer_q, in_slot_q[`CHANNEL.tag]} <= {`CHANNEL.tag, split_now};
  pushed_q <= rst ? '0 : pushed_q + 2'(`CHANNEL.add);
end

always_comb begin
  automatic logic [1:0]  oldest = `CHANNEL.u_replay.commit_q;
  automatic logic [15:0] mask   = {{6{`CHANNEL.u_split.incr_q}}, `CHANNEL.u_split.moving_q};
  {queued, armed} = '0;
  places          = '{default: '0};
  for (int n = 0; n < 2; n++) begin
    entries[n] = `CHANNEL.u_replay.entries_q[oldest[0]^1'(n)];
    if (2'(pushed_q - oldest) > 2'(n)) begin
      queued[entries[n].slot[0]] = 1'b1;
      places[entries[n].slot[0]] = 2'(n);
    end
    if (2'(`CHANNEL.u_replay.armed_q - oldest) > 2'(n)) armed[entries[n].slot[0]] = 1'b1;
  end
  live = queued | pending_q | `CHANNEL.u_order.finished_q;
  out  = 2'(`CHANNEL.done_valid_o) << `CHANNEL.done_tag_o;

  segments          = '{in_slot_q[!newer_q], in_slot_q[newer_q], split_now, split_now};
  segments[0].valid = live[!newer_q];
  segments[1].valid = live[newer_q];
  segments[3].word  = 8'(((`CHANNEL.addr & ~mask) | (`CHANNEL.u_split.next_addr & mask)) >> 2);
  {segments[3].valid, segments[3].first, segments[3].last, segments[3].two} =
      {split_now.valid && !split_now.last, 3'b010};
end

always_ff @(posedge clk_i) begin
  automatic logic [1:0] oldest = `CHANNEL.u_replay.commit_q;
  automatic logic [1:0] count  = pushed_q - oldest, ready = `CHANNEL.u_replay.armed_q - oldest;
  automatic logic [1:0] flying = `CHANNEL.u_replay.issue_q - oldest, ahead = 0;
  if (!rst) begin
    if (split_now.valid) begin
      assert (`CHANNEL.segment_o == segment_of(split_now) && `CHANNEL.addr[1:0] == 0);
      assert (`CHANNEL.addr[15:10] == 0 && `CHANNEL.addr[8:5] == 0);
      assert (split_now.last || split_now.first);
      assert (split_now.last ||
              (`CHANNEL.u_split.left_q == 1 && !split_now.two && !split_now.word[2]));
      assert (split_now.last || `CHANNEL.u_split.moving_q inside {3, 7, 1023});
      assert (split_now.last || `CHANNEL.u_split.incr_q == `CHANNEL.u_split.moving_q[3]);
      assert (split_now.last || `CHANNEL.u_split.stop_q[2:0] == {segments[3].word[0], 2'b11});
    end

    assert (count <= 2 && ready <= count && flying <= ready && $countones(queued) == int'(count));
    assert (`CHANNEL.u_replay.write_q == pushed_q[0]);
    assert (`CHANNEL.u_replay.queued_q == (ready != flying));
    assert (u_commit.flying_q == u_commit.u_contract.flying_q);
    assert (int'(flying) == $countones(u_commit.flying_q));
    assert (count != 2 || entries[1].slot[0] == newer_q);
    assert (count != 1 || !live[!entries[0].slot[0]] || entries[0].slot[0] == newer_q);
    for (int stage = 2; stage >= 0; stage--) begin
      if (u_commit.flying_q[stage]) assert (u_commit.lookups_q[stage] == entries[ahead[0]]);
      ahead += 2'(u_commit.flying_q[stage]);
    end

    for (int s = 0; s < 2; s++) begin
      automatic part_of_burst_t its = in_slot_q[s];
      automatic lookup_t        entry = entries[places[s][0]];
      automatic logic chained = live == '1 && in_slot_q[0].id == in_slot_q[1].id;
      assert ($countones({
        `CHANNEL.u_tags.free_q[s], `CHANNEL.tag_valid && `CHANNEL.tag == 1'(s), queued[s],
        pending_q[s], `CHANNEL.u_order.finished_q[s], out[s]
      }) == 1);
      assert (`CHANNEL.u_order.tail_q[s] == (live[s] && !(chained && newer_q != 1'(s))));
      assert (`CHANNEL.u_order.waiting_q[s] == (chained && newer_q == 1'(s)));
      assert (!(live[s] || out[s]) || !(its.two && its.word[0]));
      if (live[s]) begin
        assert (`CHANNEL.u_order.ids_q[s] == its.id);
        assert (`CHANNEL.u_order.u_ids.planes_q[0][s] == its.id);
        assert (`CHANNEL.u_order.first_q[s] == its.first && `CHANNEL.u_order.last_q[s] == its.last);
        assert (!`CHANNEL.u_order.waiting_q[s] ||
                `CHANNEL.u_order.u_predecessors.planes_q[0][s] == !1'(s));
        assert (`CHANNEL.u_order.error_q[s] || !`CHANNEL.u_order.decerr_q[s]);
      end
      if (out[s]) assert (`CHANNEL.done_id_o == its.id && `CHANNEL.done_last_o == its.last);
      if (queued[s]) begin
        assert (entry.first[4:2] == its.word[2:0] && entry.last[2] == (its.word[0] | its.two));
        assert (entry.key.page[0] == its.word[7]);
      end
      if (pending_q[s]) assert (firsts_q[s] == its.word[2:0] && long_q[s] == its.two);
    end
  end
end
