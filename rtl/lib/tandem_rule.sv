// One duty of a contract, named by its instance. It is asserted, except in a proof of the other
// side, which assumes it. It makes no logic.
module tandem_rule #(
  parameter bit Assumed = 1'b0
) (
  input  logic clk_i,
  input  logic rst_i,
  input  logic holds_i   // in every cycle out of reset
);

  if (Assumed) begin : gen_assumed
    assume property (@(posedge clk_i) rst_i || holds_i);
  end else begin : gen_asserted
    assert property (@(posedge clk_i) rst_i || holds_i);
  end

endmodule
