// A wait ends within a bound. Cycles in which a partner holds things up do not count.
module deadline #(
  parameter int Cycles = 8
) (
  input logic clk_i,
  input logic waiting_i,
  input logic excused_i
);

  // A thermometer code, since the provers learn a counter's bounds slowly.
  logic [Cycles:0] waited_q = '0;

  always_ff @(posedge clk_i) begin
    if (!waiting_i) waited_q <= '0;
    else if (!excused_i) waited_q <= {waited_q[Cycles-1:0], 1'b1};
    assert (!waited_q[Cycles]);
  end

endmodule
