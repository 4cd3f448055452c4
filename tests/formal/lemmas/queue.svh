// What induction needs to know in queue_proof. All of it is asserted, none assumed.
`include "views.svh"

// The words, the one being fetched and the writes still to fetch are one sequence.
`FIFO_VIEW(requests, dut.u_requests, $bits(req_t), Depth)
`FIFO_VIEW(writes, dut.u_writes, $bits(tag_t) + $bits(beat_t) + 1, Depth)
`FIFO_VIEW(words, dut.u_data, 32, 4)
`FIFO_VIEW(strobes, dut.u_strb, 5, 4)

always_ff @(posedge clk_i) begin
  automatic place_t     place = due_q;
  automatic logic [2:0] own_requests = 0, own_writes = 0;
  if (!rst) begin
    assert (words_used == strobes_used && !(words_used[3] && dut.fetched_q));
    assert (longs_q[place.write] || !place.beat);
    for (int n = 0; n < 4; n++) begin
      if (words_used[n]) begin
        assert (words[n] == 32'(place) && strobes[n][4] == ends(place));
        place = after(place);
      end
    end
    if (dut.fetched_q) begin
      assert (fetched_q == place && dut.fetched_last_q == ends(place));
      place = after(place);
    end
    assert (dut.beat_q == beat_t'(place.beat) && (writes_used[0] || !place.beat));
    for (int n = 0; n < Depth; n++) begin
      if (writes_used[n]) begin
        assert (writes[n][12:0] == {place.write, beat_t'(longs_q[place.write]), 1'b1});
        place.write++;
      end
      own_writes   += 3'(writes_used[n] && writes[n][13]);
      own_requests += 3'(requests_used[n] && requests[n][4]);
    end
    assert (place.write == number_q);
    assert (own_requests == 3'(requests_q) && int'(requests_q) <= Reserved);
    assert (own_writes == 3'(writes_q) && int'(writes_q) <= Reserved);
    assert (int'(3'(dut.requests - own_requests)) <= Depth - Reserved);
    assert (int'(3'(dut.writes - own_writes)) <= Depth - Reserved);
  end
end
