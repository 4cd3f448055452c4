// What induction needs to know in port_write_proof. All of it is asserted, none assumed.
`include "views.svh"

`define CHANNEL dut.u_channel
`include "channel.svh"
`FIFO_VIEW(unloaded, dut.u_segments, 1 + $bits(segment_t), 2)

// The beats that the checker awaits on W are those of the segments that lack data.
logic [3:0] lacking;
assign lacking = {segments[3].valid, segments[2].valid, queued[newer_q] && !armed[newer_q],
                  queued[!newer_q] && !armed[!newer_q]};

always_ff @(posedge clk_i) begin
  automatic logic [4:0]   used   = u_rules.u_unwritten.used_q;
  automatic burst_t [4:0] bursts = u_rules.u_unwritten.entries_q;
  automatic logic [63:0]  awaited = 1, held = 1;  // beats of {id, word, last}, behind a leading 1
  automatic logic [1:0]   place = 0, begun = 2'(wready && dut.word_q);
  automatic int           accepted = $countones(used) - int'(u_rules.offered_q);

  for (int n = 0; n < 5; n++) begin
    if (used[n] && !rst) assert (is_short(bursts[n]) && used[n>0?n-1:0]);
    if (n == accepted && u_rules.offered_q && !rst) assert (bursts[n] == u_rules.u_aw.data_q);
    for (int beat = 0; beat < 2; beat++) begin
      if (n < accepted && 8'(beat) <= bursts[n].len && (n > 0 || 8'(beat) >= u_rules.beat_q)) begin
        awaited = {awaited[59:0], bursts[n].id, 2'(address_of(bursts[n], 8'(beat)) >> 2),
                   8'(beat) == bursts[n].len};
      end
    end
  end
  for (int n = 0; n < 4; n++) begin
    automatic logic slot = newer_q ^ (n == 0);
    if (lacking[n]) begin
      if (segments[n].two && !(place == 0 && begun[0])) begin
        held = {held[59:0], segments[n].id, segments[n].word[1:0], 1'b0};
      end
      held = {held[59:0], segments[n].id, segments[n].word[1:0] | 2'(segments[n].two),
              segments[n].last};
      if (n < 2 && !rst) begin
        if (place == 0 && wready) begin
          assert (dut.tag_q == slot);
          assert ((segments[n].two || !begun[0]) && dut.new_word_q);
          assert (dut.segment_q == (segment_of(segments[n]) | {10'({begun[0], 2'b00}), 16'b0}));
        end else begin
          assert (unloaded[place[0]&&!wready] == {slot, segment_of(segments[n])});
        end
      end
      place++;
    end
  end
  if (!rst) begin
    assert (held == awaited && accepted >= 0 && u_rules.offered_q == u_rules.u_aw.stalled_q);
    assert (u_rules.beat_q <= (accepted > 0 ? bursts[0].len : '0));
    assert ($countones({unloaded_used, wready}) == $countones(lacking[1:0]));
    for (int s = 0; s < 2; s++) begin
      automatic part_of_burst_t its = in_slot_q[s];
      automatic logic whole = armed[s] || pending_q[s];
      if (whole || (begun[0] && dut.tag_q == 1'(s))) begin
        assert (dut.u_data.words_q[2*s][1:0] == its.word[1:0]);
      end
      if (whole && its.two) begin
        assert (dut.u_data.words_q[2*s+1][1:0] == (its.word[1:0] | 2'd1));
      end
      if (pending_q[s]) assert (watched_q[s] == its.word[7]);
    end
  end
end

// Each burst's last segment stands for its response.
for (genvar id = 0; id < 2; id++) begin : gen_lemmas
  always_ff @(posedge clk_i) begin
    automatic logic [4:0] marks = 0, place = 1;
    automatic logic [3:0] written = 0;
    if (bvalid && bid == 1'(id)) begin
      {marks, place, written} = {5'(in_slot_q[out[1]].word[7]), 5'd2, 4'd1};
    end
    for (int n = 0; n < 4; n++) begin
      if (segments[n].valid && segments[n].last && segments[n].id == 1'(id)) begin
        if (segments[n].word[7]) marks |= place;
        if (!lacking[n]) written = {written[2:0], 1'b1};
        place <<= 1;
      end
    end
    if (!rst) begin
      assert (u_rules.gen_id[id].u_addressed.used_q == 4'(place - 1'b1));
      assert (u_rules.gen_id[id].u_written.used_q == written);
      assert (gen_id[id].u_marks.used_q == 4'(place - 1'b1));
      assert ((gen_id[id].u_marks.entries_q & 4'(place - 1'b1)) == 4'(marks));
    end
  end
end

// A burst's segments follow each other, and the watched one's carry its errors.
always_ff @(posedge clk_i) begin
  automatic logic [1:0] left = 0, ends = 2'(bvalid && in_slot_q[out[1]].word[7]);
  automatic logic       failed = ends[0] && bresp[1], marked = ends[0];
  for (int n = 0; n < 4; n++) begin
    automatic logic slot = newer_q ^ (n == 0);
    if (segments[n].valid && segments[n].word[7]) begin
      if (!rst) assert (marked_q && segments[n].id == id_q);
      marked = 1'b1;
      ends  += 2'(segments[n].last);
      left  += 2'(n > 1 || !`CHANNEL.u_order.finished_q[slot]);
      failed |= n < 2 && `CHANNEL.u_order.error_q[slot];
    end
    if (n < 2 && segments[n].valid && !segments[n].last && !rst) begin
      assert (segments[n+1].valid && segments[n+1].last && segments[n+1].id == segments[n].id);
      assert (segments[n+1].word[7] == segments[n].word[7]);
    end
  end
  if (!rst) begin
    assert (marked ? marked_q && ends == 1 && left == left_q && failed == failed_q :
            marked_q || !failed_q);
    assert (!(bvalid && in_slot_q[out[1]].word[7]) || (bid == id_q && left == 0));
  end
end
