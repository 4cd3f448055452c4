// What induction needs to know in litedram_proof. All of it is asserted, none assumed.
`include "views.svh"

// A lane's reads, and its writes, are those at the port and then those still to be sent.
logic [1:0] owned[Lanes], ending[Lanes];
req_t       held;

assign held = u_contract.u_req.data_q;

for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lemmas
  `FIFO_VIEW(commands, dut.gen_lane[lane].u_lane.u_commands, 3, 2)
  `FIFO_VIEW(reads, dut.gen_lane[lane].u_lane.u_reads, $bits(tag_t) + 2, 2)
  `FIFO_VIEW(writes, dut.gen_lane[lane].u_lane.u_writes, 1, 2)

  assign owned[lane] = 2'(writes_used[0]) << writes[0] | 2'(writes_used[1]) << writes[1];
  assign ending[lane] = reads_used & {reads[1][0], reads[0][0]};

  // A read's first word has its second behind it, or still to come.
  always_ff @(posedge clk_i) begin
    if (!rst && reads_used[0] && !reads[reads_used[1]][0]) begin
      assert (dut.beat_q && !held.write && (Lanes == 1 || held.addr[3] == 1'(lane)));
    end
    if (!rst && reads_used[1]) assert (ending[lane] != 0);
  end

  if (Parts == 1) begin : gen_whole
    for (genvar we = 0; we < 2; we++) begin : gen_kind
      always_ff @(posedge clk_i) begin
        automatic logic [1:0]      used = gen_lane[lane].gen_kind[we].u_commands.used_q;
        automatic logic [3:0][1:0] line = 8'(gen_lane[lane].gen_kind[we].u_commands.entries_q);
        automatic int              count = $countones(used);
        for (int n = 0; n < 2; n++) begin
          if (commands_used[n] && commands[n][2] == 1'(we)) begin
            line[count] = commands[n][1:0];
            count += 1;
          end
        end
        if (!rst) begin
          assert (used != 2'b10 && count == $countones(we == 1 ? writes_used : reads_used));
          for (int n = 0; n < 2; n++) begin
            if (n < count) begin
              assert (Lanes == 1 || line[n][1] == 1'(lane));
              if (we == 1) assert (dut.data_q[writes[n]] == word_at(line[n]));
              else assert (line[n] == reads[n][2:1] && reads[n][0] == (reads[n][1] == reads[n][3]));
            end
          end
          assert (!writes_used[1] || writes[0] != writes[1]);
        end
      end
    end
  end
end

always_ff @(posedge clk_i) begin
  automatic logic [1:0] offered = 2'(dut.word_free) << dut.free_word;
  if (!rst) begin
    assert ((owned[0] | owned[Lanes-1] | offered | dut.u_words.free_q) == '1);
    assert ($countones({owned[0], Lanes > 1 ? owned[Lanes-1] : 2'b0, offered,
                        dut.u_words.free_q}) == 2);
    assert (second_q == (dut.beat_q && held.write));
    assert (!dut.beat_q || (u_contract.u_req.stalled_q && held.len == 1));
    assert ($countones({ending[0], Lanes > 1 ? ending[Lanes-1] : 2'b0}) ==
            int'(u_contract.reads_q));
    assert (u_contract.writes_q == 3'(ack_valid) && u_contract.filled_q == 3'(ack_valid));
  end
end
