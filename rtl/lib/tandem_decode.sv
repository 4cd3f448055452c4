// The one-hot vector of an index; zero unless `valid_i`. Combinational.
//
// Shifting the valid bit would do in hardware, but gives X in a four-state simulator while the
// index is undefined.
module tandem_decode #(
  parameter  int Width     = 4,
  localparam int IndexBits = tandem_pkg::index_bits(Width)
) (
  input  logic                 valid_i,  // low: no bit is set
  input  logic [IndexBits-1:0] index_i,
  output logic [Width-1:0]     onehot_o
);

  assign onehot_o = valid_i ? Width'(1) << index_i : '0;

endmodule
