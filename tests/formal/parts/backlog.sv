// A checker's queue. It shifts, which gives the provers fewer states than pointers would.
module backlog #(
  parameter int Width = 1,
  parameter int Depth = 2
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             push_i,
  input  logic [Width-1:0] data_i,
  input  logic             pop_i,
  output logic             valid_o,
  output logic [Width-1:0] data_o
);

  logic [Depth-1:0]            used_q, used;
  logic [Depth-1:0][Width-1:0] entries_q, entries;

  assign used    = used_q >> pop_i;
  assign entries = pop_i ? entries_q >> Width : entries_q;
  assign valid_o = used_q[0];
  assign data_o  = entries_q[0];

  always_ff @(posedge clk_i) begin
    used_q <= push_i ? Depth'({used, 1'b1}) : used;
    for (int n = 0; n < Depth; n++) entries_q[n] <= used[n] ? entries[n] : data_i;
    if (rst_i) used_q <= '0;
    else assert (!(push_i && used[Depth-1]));
  end

endmodule
