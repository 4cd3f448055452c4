// What induction needs to know in translate_proof. All of it is asserted, none assumed.

`define CACHE  dut.u_cache
`define MISSES dut.u_misses
`define UPDATE dut.u_update

localparam int Idle = 0, Await = 2, Change = 3, Write = 5, Settle = 6, Answer = 7;

int   step, clear_step;
logic alive, changes, storing, in_cache, in_dram;

assign step       = int'(`UPDATE.step_q);
assign clear_step = int'(dut.u_clear.step_q);
assign alive      = !failed_q && !fatal;

// A change has its entry in hand, and the new one has got so far.
assign changes  = step >= Change && call.op != TableRead;
assign storing  = dut.storing_q && dut.store_q.key == key_of(1'b1);
assign in_cache = changes && step >= Write && !storing;
assign in_dram  = changes && step >= Settle;

function automatic logic is_record(logic [13:0] record, logic [1:0] bits);
  return record == stored_as(bits) || {record, bits} == '0;
endfunction

function automatic logic is_sound(logic [13:0] record);
  return record == 14'({record[12:7], check_of(Hsiao, 64'(record[12:7]))});
endfunction

function automatic logic [10:0] word_of(logic watched, logic [1:0] bits);
  logic [6:0] data = {1'b0, bits, 3'b001, watched};
  return {4'(check_of(Hamming, 64'(data))), data};
endfunction

// Start-up, and the call in hand.
always_ff @(posedge clk_i) begin
  if (!rst) begin
    assert (cleared || {valid_q, own_q, calling_q, `MISSES.busy_o, dut.storing_q} == '0);
    assert (clear_step != 1 || dut.u_clear.line_q == 1);
    assert (clear_step != 2 || dut.u_clear.line_q == 0);
    assert (clear_step >= 2 ? is_sound(stored_q) : !writing_q);
    assert ((writing_q && clearing_q) == (clear_step == 2));
    assert (2'(writing_q && !clearing_q) + 2'(dut.written) == 2'(step == Settle));
    assert ($countones({own_q, reply_q.accept, reply_q.retry}) == int'(step == Await));
    assert (!dut.u_errors.calling_q);
    if (step != Idle) begin
      assert (calling_q && `UPDATE.client_q == 2'b01 && `UPDATE.key_o == call.key);
      assert (`UPDATE.op_q == call.op && `UPDATE.frame_q == call.frame);
    end
    assert (step < Change || step == Answer || changes);
    if (step == Write) begin
      assert (dut.update_record_q == 4 && is_sound(14'({6'(`UPDATE.entry_o), dut.check_q})));
    end
`ifndef UPSETS
    assert (!failed_q && dut.u_errors.streak_q == 0);
`endif
  end

  if (!rst && alive) begin
    if (step >= Change && call_watched_q) begin
      assert (`UPDATE.entry_o == entry_of(step == Change ? truth_q : after) && !`UPDATE.error_q);
    end
    if (clear_step >= 2) assert (is_record(stored_q, in_dram ? after : truth_q));
    assert (!(changing && renewed_q) || in_cache);
  end
end

// Each miss is at one place on its way, and brings what DRAM holds.
logic [1:0] for_watched;
way_t       ways[2];

for (genvar s = 0; s < 2; s++) begin : gen_miss
  logic [2:0] name, leaving;
  logic       busy, offered, arriving;

  assign {name, ways[s]} = `MISSES.places_q[s];
  assign busy            = `MISSES.busy_o[s];
  assign for_watched[s]  = name == 0;
  assign arriving        = dut.arrived && dut.arrived_tag == s;
  assign offered         = translation.can_fetch && `MISSES.free == s;

  for (genvar n = 0; n < 3; n++) begin : gen_leaving
    assign leaving[n] = `MISSES.leaves_q[n] && `MISSES.leaving_q[n] == s;
  end

  always_ff @(posedge clk_i) begin
    if (!rst) begin
      assert ($countones({`MISSES.u_tags.free_q[s], offered, busy}) == 1);
      assert ($countones({reading_q[s], arriving, leaving}) == int'(busy));
      if (busy) begin
        assert (name inside {3'b000, 3'b010});
        for (int b = 0; b < 3; b++) assert (`MISSES.u_names.planes_q[b][s] == name[b]);
        assert (!`MISSES.busy_o[1-s] || for_watched[0] != for_watched[1]);
      end
      if (reading_q[s]) begin
        assert (is_sound(fetched_q[s]));
        assert (for_watched[s] ? !alive || is_record(fetched_q[s], truth_q) : fetched_q[s] == 0);
      end
      assert (!(alive && busy && for_watched[s] && changes));
    end
  end
end

// A page is in one way at most, which is where its next write will go.
logic [3:0] holding[2];  // the other page, and the watched one

for (genvar w = 0; w < 4; w++) begin : gen_way
  logic [10:0] word;

  assign word          = `CACHE.gen_way[w].u_words.words_q[0];
  assign holding[0][w] = word == word_of(1'b0, 2'b11);
  assign holding[1][w] = word == word_of(1'b1, in_cache ? after : truth_q);

  always_ff @(posedge clk_i) begin
    if (!rst && alive && (`CACHE.cleared_o || `CACHE.sweep_q)) begin
      assert (word == 0 || (cleared && (holding[0][w] || holding[1][w])));
      assert (!(holding[1][w] && changes) || `UPDATE.way_o == w);
      for (int s = 0; s < 2; s++) begin
        assert (!(`MISSES.busy_o[s] && holding[for_watched[s]][w]) || ways[s] == w);
      end
      assert ($countones(holding[0]) <= 1 && $countones(holding[1]) <= 1);
    end
  end
end
