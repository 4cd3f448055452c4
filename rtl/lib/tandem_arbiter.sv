// A round-robin arbiter. The grant is combinational; `advance_i` says that it was used, and moves
// the winner to the back. A request that stays up is granted within Width advances.
module tandem_arbiter #(
  parameter  int Width     = 4,
  localparam int IndexBits = tandem_pkg::index_bits(Width)
) (
  input  logic                 clk_i,
  input  logic                 rst_i,

  // The requesters
  input  logic [Width-1:0]     request_i,
  input  logic                 advance_i,
  output logic [Width-1:0]     grant_o,  // one-hot
  output logic [IndexBits-1:0] index_o   // the same as a number
);

  logic [Width-1:0] ahead_q;  // positions above the last winner
  logic [Width-1:0] ahead, first_ahead, above_ahead, first_any, above_any;

  assign ahead = request_i & ahead_q;

  tandem_lowest #(.Width(Width)) u_ahead (
    .bits_i(ahead), .lowest_o(first_ahead), .above_o(above_ahead)
  );
  tandem_lowest #(.Width(Width)) u_any (
    .bits_i(request_i), .lowest_o(first_any), .above_o(above_any)
  );

  assign grant_o = |ahead ? first_ahead : first_any;

  tandem_encode #(.Width(Width)) u_index (.onehot_i(grant_o), .index_o);

  always_ff @(posedge clk_i) begin
    if (rst_i) ahead_q <= '0;
    else if (advance_i) ahead_q <= |ahead ? above_ahead : above_any;
  end

endmodule
