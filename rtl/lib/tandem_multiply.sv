// Unsigned shift-and-add multiplication with an addend: wide * narrow + addend.
//
// `done_o` pulses NarrowBits + 1 cycles after `start_i`, and the result then holds. `wide_i` is
// not captured and must hold from the cycle after the start.
module tandem_multiply #(
  parameter int WideBits   = 16,
  parameter int NarrowBits = 8
) (
  input  logic                           clk_i,
  input  logic                           rst_i,

  // The operands
  input  logic                           start_i,
  input  logic [WideBits-1:0]            wide_i,
  input  logic [NarrowBits-1:0]          narrow_i,
  input  logic [WideBits-1:0]            addend_i,

  // The result
  output logic                           done_o,
  output logic [WideBits+NarrowBits-1:0] result_o
);

  localparam int StepBits = $clog2(NarrowBits + 1);

  logic [StepBits-1:0] steps_q;
  logic [WideBits:0]   sum;

  // The multiplier leaves the low end of the result as the product takes its place.
  assign sum = {1'b0, result_o[NarrowBits+:WideBits]} + {1'b0, result_o[0] ? wide_i : '0};

  always_ff @(posedge clk_i) begin
    done_o <= steps_q == 1 && !start_i;
    if (start_i) begin
      steps_q  <= StepBits'(NarrowBits);
      result_o <= {addend_i, narrow_i};
    end else if (steps_q != 0) begin
      steps_q  <= steps_q - 1'b1;
      result_o <= {sum, result_o[NarrowBits-1:1]};
    end
    if (rst_i) begin
      steps_q <= '0;
      done_o  <= 1'b0;
    end
  end

endmodule
