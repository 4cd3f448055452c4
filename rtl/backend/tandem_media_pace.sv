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
  input  logic        word_i,       // one passes
  output logic        open_o        // one may
);

  // Charging each word a whole line's cost, and paying faster to match, avoids a division.
  localparam int PaidEachCycle = 16 * LineBytes * 8 / DataWidth;

  logic [12:0] debt_q;

  // {open, debt} a cycle later.
  function automatic logic [13:0] paid(logic [12:0] owed);
    return {int'(owed) < 2 * PaidEachCycle,
            int'(owed) < PaidEachCycle ? 13'd0 : owed - 13'(PaidEachCycle)};
  endfunction

  // `word_i` comes late, so it only chooses.
  always_ff @(posedge clk_i) begin
    {open_o, debt_q} <= word_i ? paid(debt_q + 13'(line_cost_i)) : paid(debt_q);
    if (rst_i) {open_o, debt_q} <= paid('0);
  end

endmodule
