// One side's duty on an interface: asserted of the block under proof, assumed of its partner.
module rule #(
  parameter bit Assumed = 1'b0
) (
  input logic clk_i,
  input logic rst_i,
  input logic holds_i
);

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      if (Assumed) assume (holds_i);
      else assert (holds_i);
    end
  end

endmodule
