// Unsigned restoring division, one bit a cycle. The quotient saturates at QuotientBits.
//
// `done_o` pulses DividendBits + 1 cycles after `start_i`. The divisor must hold until then; a
// new start abandons the division in progress.
module tandem_divide #(
  parameter int DividendBits = 16,
  parameter int DivisorBits  = 8,
  parameter int QuotientBits = 8   // less than DividendBits
) (
  input  logic                    clk_i,
  input  logic                    rst_i,

  // The operands
  input  logic                    start_i,
  input  logic [DividendBits-1:0] dividend_i,
  input  logic [DivisorBits-1:0]  divisor_i,

  // The result
  output logic                    done_o,
  output logic [QuotientBits-1:0] quotient_o
);

  localparam int StepBits = $clog2(DividendBits + 1);

  logic [StepBits-1:0]     steps_q;
  logic [DividendBits-1:0] work_q;  // dividend bits leave at the top, quotient bits enter below
  logic [DivisorBits-1:0]  remainder_q;
  logic [DivisorBits:0]    partial, difference;
  logic                    goes_in;

  assign partial    = {remainder_q, work_q[DividendBits-1]};
  assign difference = partial - {1'b0, divisor_i};
  assign goes_in    = !difference[DivisorBits];
  assign quotient_o = |work_q[DividendBits-1:QuotientBits] ? '1 : work_q[QuotientBits-1:0];

  always_ff @(posedge clk_i) begin
    done_o <= steps_q == 1 && !start_i;
    if (start_i) begin
      steps_q     <= StepBits'(DividendBits);
      work_q      <= dividend_i;
      remainder_q <= '0;
    end else if (steps_q != 0) begin
      steps_q     <= steps_q - 1'b1;
      work_q      <= {work_q[DividendBits-2:0], goes_in};
      remainder_q <= goes_in ? difference[DivisorBits-1:0] : partial[DivisorBits-1:0];
    end
    if (rst_i) begin
      steps_q <= '0;
      done_o  <= 1'b0;
    end
  end

endmodule
