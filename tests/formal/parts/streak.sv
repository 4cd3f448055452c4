// Full throughput: something happens in every one of more cycles than any backlog could explain.
module streak #(
  parameter int Cycles = 8
) (
  input logic clk_i,
  input logic happens_i
);

  logic [Cycles-1:0] happened_q = '0;

  always_ff @(posedge clk_i) begin
    happened_q <= {happened_q[Cycles-2:0], happens_i};
    cover (&happened_q);
  end

endmodule
