// A small content-addressed memory: which entries equal a key? It keeps no valid bits.
//
// Entries are stored as one vector for each key bit. The logic is the same as for one vector an
// entry, and a simulator searches it in Width steps.
module tandem_cam #(
  parameter int Width   = 4,
  parameter int Entries = 4
) (
  input  logic               clk_i,

  // A write
  input  logic [Entries-1:0] write_i,  // the entries that take the key
  input  logic [Width-1:0]   write_key_i,

  // A search
  input  logic [Width-1:0]   key_i,
  output logic [Entries-1:0] match_o
);

  logic [Entries-1:0] planes_q[Width];

  always_ff @(posedge clk_i) begin
    if (|write_i) begin
      for (int b = 0; b < Width; b++) begin
        planes_q[b] <= (planes_q[b] & ~write_i) | ({Entries{write_key_i[b]}} & write_i);
      end
    end
  end

  always_comb begin
    match_o = '1;
    for (int b = 0; b < Width; b++) match_o &= planes_q[b] ~^ {Entries{key_i[b]}};
  end

endmodule
