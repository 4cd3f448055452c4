// Stands in for the swap unit in a build without one, so that software's orders are refused and
// counted, and not lost in silence.
module tandem_policy_absent
  import tandem_policy_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_i,
  input  order_t        order_i,  // from the registers
  output order_status_t orders_o
);

  logic [15:0] refusals_q;

  assign orders_o = '{
    busy: order_i.push, ended: order_i.push, refused: 1'b1, waiting: '0, refusals: refusals_q
  };

  always_ff @(posedge clk_i) refusals_q <= rst_i ? '0 : refusals_q + 16'(order_i.push);

  logic unused_fields;
  assign unused_fields = ^order_i;

endmodule
