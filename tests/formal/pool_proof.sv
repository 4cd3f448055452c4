// The pool never offers a slot that is out, and never sits on a free one for two cycles.
module pool_proof (
  input logic       clk_i,
  input logic       take_i,
  input logic       give_i,
  input logic [1:0] give_slot_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [3:0] out_q;
  logic [1:0] slot;
  logic       valid, take, give, withheld_q;

  assign take = take_i && valid;
  assign give = give_i && out_q[give_slot_i];

  tandem_pool #(.Slots(4)) dut (
    .clk_i, .rst_i(rst), .valid_o(valid), .slot_o(slot), .take_i(take), .give_i(give), .give_slot_i
  );

  always_ff @(posedge clk_i) begin
    out_q      <= rst ? '0 : (out_q | 4'(take) << slot) & ~(4'(give) << give_slot_i);
    withheld_q <= !rst && !valid && out_q != '1;
    if (!rst) begin
      assert (!valid || !out_q[slot]);
      assert (!withheld_q || valid);
      cover (out_q == '1);
    end
  end

endmodule
