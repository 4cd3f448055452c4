// The index of the set bit in a one-hot vector; zero if none is set. Combinational.
module tandem_encode #(
  parameter  int Width     = 4,
  localparam int IndexBits = tandem_pkg::index_bits(Width)
) (
  input  logic [Width-1:0]     onehot_i,  // at most one bit is set
  output logic [IndexBits-1:0] index_o
);

  function automatic logic [Width-1:0] positions_with_bit(int b);
    for (int i = 0; i < Width; i++) positions_with_bit[i] = 1'(i >> b);
  endfunction

  for (genvar b = 0; b < IndexBits; b++) begin : gen_bit
    localparam logic [Width-1:0] Positions = positions_with_bit(b);
    assign index_o[b] = |(onehot_i & Positions);
  end

endmodule
