// What induction needs to know in port_read_proof. All of it is asserted, none assumed.

`define CHANNEL dut.u_channel
`include "channel.svh"

// The beats that the checker awaits are those on R, in the slots and being split.
for (genvar id = 0; id < 2; id++) begin : gen_lemmas
  always_ff @(posedge clk_i) begin
    automatic logic [3:0]   used   = u_rules.gen_id[id].u_bursts.used_q;
    automatic burst_t [3:0] bursts = u_rules.gen_id[id].u_bursts.entries_q;
    automatic part_of_burst_t its  = in_slot_q[dut.done_tag];
    automatic logic [63:0] awaited = 1, held = 1;  // beats of {word, last}, behind a leading 1
    automatic logic open_burst = !dut.done_last && rid == 1'(id);

    for (int n = 0; n < 4; n++) begin
      if (used[n] && !rst) assert (is_short(bursts[n]) && used[n>0?n-1:0]);
      for (int beat = 0; beat < 2; beat++) begin
        if (used[n] && 8'(beat) <= bursts[n].len &&
            (n > 0 || 8'(beat) >= u_rules.beats_q[id])) begin
          awaited = {awaited[59:0], 3'(address_of(bursts[n], 8'(beat)) >> 2),
                     8'(beat) == bursts[n].len};
        end
      end
    end
    if (rvalid && rid == 1'(id)) begin
      if (its.two && !dut.word_q) held = {held[59:0], its.word[2:0], 1'b0};
      held = {held[59:0], its.word[2:0] | 3'(its.two), its.last};
    end
    for (int n = 0; n < 4; n++) begin
      if (segments[n].valid && segments[n].id == 1'(id)) begin
        if (!rst) assert (segments[n].first == !open_burst);
        if (segments[n].two) held = {held[59:0], segments[n].word[2:0], 1'b0};
        held       = {held[59:0], segments[n].word[2:0] | 3'(segments[n].two), segments[n].last};
        open_burst = !segments[n].last;
      end
    end
    if (!rst) begin
      assert (held == awaited && !open_burst);
      assert (u_rules.beats_q[id] <= (used[0] ? bursts[0].len : '0));
    end
  end
end

// A burst's segments take their slots one after the other, and the buffer has what has come.
always_ff @(posedge clk_i) begin
  if (!rst) begin
    assert (queued == armed);
    assert (!segments[0].valid || segments[0].last || (segments[1].valid && !segments[1].first));
    assert (!segments[1].valid || segments[1].last == !(split_now.valid && !split_now.first));
    assert (dut.done_last || !segments[0].valid || !segments[0].first ||
            newer_q == dut.done_tag || (segments[1].valid && !segments[1].first));
    for (int s = 0; s < 2; s++) begin
      automatic part_of_burst_t its = in_slot_q[s];
      automatic logic failed = out[s] ? dut.done_zeros :
                               `CHANNEL.u_order.error_q[s] || `CHANNEL.u_order.blank_q[s];
      automatic logic whole  = !failed && (out[s] || `CHANNEL.u_order.finished_q[s]);
      assert (!live[s] || dut.segments_q[s] == segment_of(its));
      if (live[s]) assert (`CHANNEL.u_order.blank_q[s] == (blank_q[s] && !queued[s]));
      if (pending_q[s]) assert (!blank_q[s]);
      if (out[s]) assert (dut.done_zeros == (blank_q[s] || rresp != RespOkay));
      assert (!second_q[s] || (pending_q[s] && its.two));
      if (whole || (second_q[s] && !failed)) begin
        assert (dut.u_buffer.words_q[2*s][2:0] == its.word[2:0]);
      end
      if (whole && its.two) begin
        assert (dut.u_buffer.words_q[2*s+1][2:0] == (its.word[2:0] | 3'd1));
      end
      if (out[s]) begin
        assert (dut.segment_q == (segment_of(its) | {10'({dut.word_q, 2'b00}), 16'b0}));
        assert (its.two || !dut.word_q);
      end
    end
  end
end
