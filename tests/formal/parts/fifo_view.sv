// A tandem_fifo's entries, oldest first, for the lemmas of a proof. It asserts how its pointers
// and its level hang together.
module fifo_view #(
  parameter int Width = 1,
  parameter int Depth = 2
) (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic [Width-1:0]         entries_i[Depth],
  input  logic [$clog2(Depth)-1:0] read_i,
  input  logic [$clog2(Depth)-1:0] write_i,
  input  logic [$clog2(Depth):0]   level_i,
  input  logic                     stored_i,
  output logic [Depth-1:0]         used_o,
  output logic [Width-1:0]         entries_o[Depth]
);

  for (genvar n = 0; n < Depth; n++) begin : gen_entry
    assign used_o[n]    = int'(level_i) > n;
    assign entries_o[n] = entries_i[read_i+$clog2(Depth)'(n)];
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (int'(level_i) <= Depth && stored_i == (level_i != 0));
      assert (write_i == read_i + $clog2(Depth)'(level_i));
    end
  end

endmodule
