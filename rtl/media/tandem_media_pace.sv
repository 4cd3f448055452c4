// Limits a stream of words to a link's bandwidth. Each word adds its cost to a debt that time pays
// off; a word may pass when the debt would be gone by the end of the cycle.
module tandem_media_pace
  import tandem_pkg::*;
#(
  parameter int DataWidth = 128
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic [11:0] line_cost_i,  // sixteenths of a cycle for LineBytes bytes
  input  logic        word_i,
  output logic        open_o
);

  // Charging each word a whole line's cost, and paying faster to match, avoids a division.
  localparam int PaidEachCycle = 16 * LineBytes * 8 / DataWidth;

  logic [12:0] debt_q, owed;

  assign open_o = int'(debt_q) < PaidEachCycle;
  assign owed   = debt_q + (word_i ? 13'(line_cost_i) : '0);

  always_ff @(posedge clk_i) begin
    debt_q <= rst_i || int'(owed) < PaidEachCycle ? '0 : owed - 13'(PaidEachCycle);
  end

endmodule
