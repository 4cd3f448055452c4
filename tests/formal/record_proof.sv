// A record's check notices any one flipped bit, any damage within one 16-bit word, and any damage
// to one data line of a DRAM that is 16 bits wide or wider.
module record_proof
  import tandem_pkg::*;
(
  input logic        clk_i,
  input record_t     record_i,
  input logic        line_i,
  input logic [3:0]  place_i,
  input logic [15:0] pattern_i
);

  record_t sound, flips, damaged;

  always_comb begin
    sound       = record_i;
    sound.check = check_of(record_i);
    flips       = line_i ? '0 : record_t'(pattern_i) << 16 * place_i[2:0];
    for (int word = 0; word < 8; word++) flips[16*word+int'(place_i)] |= line_i && pattern_i[word];
    damaged = sound ^ flips;
  end

  always_ff @(posedge clk_i) begin
    assert ((damaged.check == check_of(damaged)) == (flips == '0));
    assert (check_of('0) == '0);  // a cleared table is sound
    cover (line_i && $countones(flips) == 2);
  end

endmodule
