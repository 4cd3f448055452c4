// What induction needs to know in fabric_proof. All of it is asserted, none assumed.
`include "views.svh"

// All that a tier's queue holds is its source's.
`define TIER(NAME, NVM, DEPTH)                                                                  \
  `FIFO_VIEW(NAME``_requests, dut.u_``NAME.u_requests, $bits(req_t), DEPTH)                     \
  `FIFO_VIEW(NAME``_writes, dut.u_``NAME.u_writes, $bits(tag_t) + $bits(beat_t) + 1, DEPTH)     \
  `FIFO_VIEW(NAME``_words, dut.u_``NAME.u_data, 32, 4)                                          \
  `FIFO_VIEW(NAME``_strobes, dut.u_``NAME.u_strb, 5, 4)                                         \
  always_ff @(posedge clk_i) begin                                                              \
    if (!rst) begin                                                                             \
      assert (NAME``_words_used == NAME``_strobes_used && dut.u_``NAME.beat_q == 0);            \
      assert (!dut.u_``NAME.fetched_q || (!NAME``_words_used[3] && known(sources_q[NVM]) &&     \
              fetched_q == sources_q[NVM] && dut.whole_q == &strobes_of(fetched_q)));           \
      for (int n = 0; n < 4; n++) begin                                                         \
        assert (!NAME``_words_used[n] || (NAME``_words[n] == data_of(sources_q[NVM]) &&         \
                NAME``_strobes[n][3:0] == strobes_of(sources_q[NVM])));                         \
      end                                                                                       \
      for (int n = 0; n < DEPTH; n++) begin                                                     \
        assert (!NAME``_requests_used[n] || NAME``_requests[n] == reqs[NVM]);                   \
        assert (!NAME``_writes_used[n] || (known(sources_q[NVM]) &&                             \
                NAME``_writes[n] == {reqs[NVM].tag, beat_t'(0), 1'b1}));                        \
      end                                                                                       \
    end                                                                                         \
  end

`TIER(dram, 0, 4)
`TIER(nvm, 1, 8)

always_ff @(posedge clk_i) begin
  if (!rst) begin
    assert (u_control.final_q == due_q && u_control.faulty == due_q);
    assert (waited_q <= dut.blocked_q && dut.blocked_q <= 32);
  end
end
