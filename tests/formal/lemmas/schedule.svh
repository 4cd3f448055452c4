// What induction needs to know in schedule_proof. All of it is asserted, none assumed.

// Which request each entry of the window has, and how the entries are linked.
`define WINDOW dut.u_window

function automatic req_t req_of(logic [1:0] s);
  return '{
    addr: addr_t'({words_q[s], 2'b0}), len: '0, write: writes_q[s], durable: durables_q[s],
    tag: tag_of(s)
  };
endfunction

function automatic logic pair(logic [1:0] first, logic [1:0] second);
  return writes_q[first] && writes_q[second] && durables_q[first] == durables_q[second] &&
         !words_q[first][0] && words_q[second] == (words_q[first] | 2'd1);
endfunction

logic [3:0] queued, joined, kept, seconds;
logic [1:0] slots[4], next[4], index, acked_entry;

assign {queued, joined}     = {`WINDOW.queued_q, `WINDOW.joined_q};
assign {index, acked_entry} = {`WINDOW.index_q, `WINDOW.acked_q};
assign next                 = `WINDOW.successors_q;

always_comb begin
  seconds = 4'(walking_q) << index;
  for (int e = 0; e < 4; e++) begin
    slots[e] = `WINDOW.reqs_q[e][1:0];
    kept[e]  = !queued[e] && !`WINDOW.u_entries.free_q[e] &&
        !(`WINDOW.room_o && `WINDOW.free == 2'(e)) &&
               !`WINDOW.added_o[e];
    if (queued[e] && joined[e]) seconds[next[e]] = 1'b1;
  end
end

always_ff @(posedge clk_i) begin
  automatic logic [1:0] arriving = 2'(`WINDOW.in_req_q.tag), opened = `WINDOW.head_q;
  automatic slots_t     held = 4'(`WINDOW.in_q) << arriving, grouped = '0, telling = '0;
  automatic logic [3:0] explained = '0;
  if (!rst) begin
    assert (!used_q[3] && ((held_q | sent_q) & ~used_q) == 0 && (held_q & sent_q) == 0);
    assert (walking_q == `WINDOW.walking_q && !(walking_q && `WINDOW.picked_q));
    assert (!dut.direct_q || held_q == 0);
    assert (!`WINDOW.in_q || `WINDOW.in_req_q == req_of(arriving));
    assert (!walking_q ||
            (queued[index] && sent_q[head_q] && tags_q[head_q].source == SourceGroup));

    for (int e = 0; e < 4; e++) begin
      automatic logic [3:0] earlier = '0, later = '0;
      assert ($countones({
        `WINDOW.u_entries.free_q[e], `WINDOW.room_o && `WINDOW.free == 2'(e), `WINDOW.added_o[e],
        queued[e]
      }) <= 1);
      for (int f = 0; f < 4; f++) begin
        earlier[f] = queued[f] && earlier_q[slots[e]][slots[f]];
        later[f]   = queued[f] && earlier_q[slots[f]][slots[e]];
        if (queued[e] && queued[f]) begin
          assert ((dut.u_pick.older_q[e][f] != dut.u_pick.older_q[f][e]) == (e != f));
        end
      end
      assert (`WINDOW.tail_q[e] == (queued[e] && later == 0));
      if (queued[e] || kept[e]) assert (`WINDOW.reqs_q[e] == req_of(slots[e]));
      if (queued[e]) begin
        assert (!held[slots[e]] && `WINDOW.u_lines.planes_q[0][e] == words_q[slots[e]][1]);
        held[slots[e]] = 1'b1;
        assert (`WINDOW.waiting_q[e] == (earlier != 0 || (walking_q && index == 2'(e))));
        assert (!(walking_q && index == 2'(e)) || earlier == 0);
        assert (later == 0 || (later[next[e]] && earlier_q[slots[next[e]]] ==
                               (earlier_q[slots[e]] | 4'b1 << slots[e])));
        assert (seconds[e] ? !joined[e] : `WINDOW.totals_q[e] == joined[e]);
        assert (!joined[e] || (later != 0 && pair(slots[e], slots[next[e]])));
        assert (!`WINDOW.in_q || !earlier_q[slots[e]][arriving]);
      end
      if (kept[e] && joined[e]) begin
        automatic logic [1:0] first = slots[e], second = slots[next[e]];
        automatic logic       walks = walking_q && head_q == first;
        assert (pair(first, second) && !joined[next[e]] && !explained[next[e]] && !grouped[first]);
        assert (walks ? index == next[e] : kept[next[e]] && !grouped[second]);
        {explained[e], explained[next[e]], grouped[first]} = '1;
        grouped[second] |= !walks;
        if (dut.part_acked && acked_entry == 2'(e)) begin
          assert (!walks);
          {telling[first], telling[second]} = '1;
        end else begin
          assert (sent_q[first] && tags_q[first] == {SourceGroup, slot_t'(e)});
          assert (parts_q[first] == (4'b1 << first | 4'(!walks) << second));
          assert (walks || (sent_q[second] && parts_q[second] == 0));
        end
      end
    end
    if (dut.part_acked) begin
      assert (kept[acked_entry] && explained[acked_entry] == joined[acked_entry]);
      assert (joined[acked_entry] ||
              (!grouped[slots[acked_entry]] && writes_q[slots[acked_entry]]));
      {explained[acked_entry], telling[slots[acked_entry]]} = '1;
    end
    assert ((kept & ~explained) == 0 && held == held_q && telling == (used_q & ~held_q & ~sent_q));
    assert (!walking_q || (grouped[head_q] && !words_q[head_q][0]));

    for (int s = 0; s < Slots; s++) begin
      assert (!telling[s] || errors_q[s] == dut.error_q);
      assert (!used_q[s] || writes_q[s] || !durables_q[s]);
      if (sent_q[s] && !grouped[s]) begin
        assert (tags_q[s] == tag_of(2'(s)) && parts_q[s] == 4'b1 << s);
      end
      if (held_q[s]) begin
        assert (parts_q[s] == 0 && (earlier_q[s] & ~held_q) == 0);
        for (int t = 0; t < Slots; t++) begin
          if (held_q[t]) begin
            assert (int'(earlier_q[s][t]) + int'(earlier_q[t][s]) ==
                    int'(s != t && words_q[s][1] == words_q[t][1]));
            assert (!earlier_q[s][t] || (earlier_q[t] & ~earlier_q[s]) == 0);
          end
        end
      end
    end

    if (`WINDOW.open_q) assert (`WINDOW.open_end_q inside {4, 8});
    if (`WINDOW.open_q && `WINDOW.open_end_q == 4) begin
      assert (queued[opened] && `WINDOW.last_q == opened);
      assert (!joined[opened] && !`WINDOW.open_total_q);
      assert (writes_q[slots[opened]] && words_q[slots[opened]] == {`WINDOW.open_line_q, 1'b0});
      assert (durables_q[slots[opened]] == `WINDOW.open_durable_q);
    end
  end
end
