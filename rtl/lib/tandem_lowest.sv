// The lowest set bit of a vector, and the mask of all positions above it. Combinational.
module tandem_lowest #(
  parameter int Width = 4
) (
  input  logic [Width-1:0] bits_i,
  output logic [Width-1:0] lowest_o,  // one-hot
  output logic [Width-1:0] above_o    // zero if no bit is set
);

  // A prefix OR rather than `x & -x`: synthesis cannot merge logic across a carry chain.
  always_comb begin
    above_o = bits_i << 1;
    for (int step = 1; step < Width; step *= 2) above_o |= above_o << step;
    lowest_o = bits_i & ~above_o;
  end

endmodule
