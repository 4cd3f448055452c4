// A balance that cannot wrap: it takes no debit while it is negative, and no credit once it has
// reached 2**CapBits. No amount may exceed that.
module tandem_policy_balance #(
  parameter int CapBits = 8,
  parameter int Initial = 0
) (
  input  logic                      clk_i,
  input  logic                      clear_i,  // back to Initial

  input  logic                      book_i,
  input  logic signed [CapBits+1:0] amount_i,
  output logic signed [CapBits+1:0] balance_o
);

  logic negative, full;

  assign negative = balance_o[CapBits+1];
  assign full     = balance_o[CapBits] && !negative;

  always_ff @(posedge clk_i) begin
    if (book_i && !(amount_i < 0 ? negative : full)) balance_o <= balance_o + amount_i;
    if (clear_i) balance_o <= (CapBits + 2)'(Initial);
  end

endmodule
