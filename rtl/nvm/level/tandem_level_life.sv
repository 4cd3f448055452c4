// Turns the regions' gap moves into the percentage of its life that the most worn one has used.
//
// It counts up by one percent in two cycles, for as long as the ledger keeps the record that it has
// stored. The count stops at 100, and starts again at reset.
module tandem_level_life
  import tandem_nvm_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic [31:0] percent_moves_i,  // for each percent; with 0, none is ever used

  // The ledger
  input  logic        store_i,
  input  moves_t      moves_i,
  output logic        busy_o,  // `moves_i` must hold

  output logic [6:0]  life_o
);

  typedef logic [$bits(percent_moves_i)+$bits(life_o)-1:0] bound_t;

  bound_t bound_q;  // the moves that end the present percent, once `begun_q`
  logic   begun_q, weighed_q, reached_q, step;

  assign step = weighed_q && reached_q;

  always_ff @(posedge clk_i) begin
    reached_q <= moves_i >= moves_t'(bound_q) && percent_moves_i != 0 && life_o != 100;
    weighed_q <= busy_o && !weighed_q;
    if (weighed_q) busy_o <= reached_q;
    if (store_i) busy_o <= 1'b1;
    if (step) begin
      bound_q <= bound_q + bound_t'(percent_moves_i);
      life_o  <= life_o + 7'(begun_q);
      begun_q <= 1'b1;
    end
    if (rst_i) {bound_q, begun_q, weighed_q, busy_o, life_o} <= '0;
  end

endmodule
