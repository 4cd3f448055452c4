// Replacement for a cache of four ways: the least frequently used, with ageing.
//
// Each way counts its uses, from one when it is filled. A fill that finds no count at zero lowers
// all the others. So a stream of entries that are used once cannot push out a hot one, which it
// would under LRU, and an entry that has gone cold still leaves in the end.
//
// A use rewrites the counts that its own lookup read, so it may undo one that was made in the three
// cycles before. That only makes for a poorer choice of way.
//
// Latency: two cycles. Throughput: one lookup a cycle.
module tandem_lfu #(
  parameter int SetBits = 4,
  parameter int UseBits = 2
) (
  input  logic               clk_i,
  input  logic               clear_i,  // the set that is looked up starts anew

  // Cycle 0
  input  logic [SetBits-1:0] set_i,

  // Cycle 2
  output logic [1:0]         victim_o,
  input  logic               use_i,
  input  logic [1:0]         way_i,   // that is used
  input  logic               fills_i  // by a new entry
);

  typedef logic [3:0][UseBits-1:0] uses_t;

  logic [SetBits-1:0] sets_q[3];
  uses_t              stored, uses_q, written_q;
  logic               write_q;

  tandem_ram #(.Width($bits(uses_t)), .AddrBits(SetBits)) u_uses (
    .clk_i, .write_i(write_q), .write_addr_i(sets_q[2]), .write_data_i(written_q),
    .read_i(1'b1), .read_addr_i(set_i), .read_zero_i(1'b0), .read_data_o(stored)
  );

  // A way is the victim if no other has fewer uses. Of equals, it is the first.
  logic [3:0] least;

  always_comb begin
    least = '1;
    for (int a = 0; a < 4; a++) begin
      for (int b = a + 1; b < 4; b++) begin
        if (stored[b] < stored[a]) least[a] = 1'b0;
        else least[b] = 1'b0;
      end
    end
  end

  logic [1:0] victim;
  logic       ages;

  tandem_encode #(.Width(4)) u_victim (.onehot_i(least), .index_o(victim));

  assign ages = fills_i && uses_q[victim_o] != 0;

  always_ff @(posedge clk_i) begin
    sets_q   <= '{set_i, sets_q[0], clear_i ? set_i : sets_q[1]};
    uses_q   <= stored;
    victim_o <= victim;

    write_q <= use_i || clear_i;
    for (int way = 0; way < 4; way++) begin
      if (int'(way_i) != way) written_q[way] <= uses_q[way] - UseBits'(ages);
      else written_q[way] <= fills_i ? UseBits'(1) : uses_q[way] + UseBits'(uses_q[way] != '1);
    end
    if (clear_i) written_q <= '0;
  end

endmodule
