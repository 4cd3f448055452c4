// The queue delivers what was pushed, in order, and its level is right. The proof numbers the
// entries, which is enough because the queue never looks at them.
module fifo_proof #(
  parameter bit FallThrough = 1'b0
) (
  input logic clk_i,
  input logic push_i,
  input logic ready_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [2:0] pushed_q, popped_q, level, data;
  logic       push, valid;

  assign push = push_i && level != 4;

  tandem_fifo #(.Width(3), .Depth(4), .FallThrough(FallThrough)) dut (
    .clk_i, .rst_i(rst), .push_i(push), .data_i(pushed_q), .level_o(level), .valid_o(valid),
    .ready_i, .data_o(data)
  );

  always_ff @(posedge clk_i) begin
    pushed_q <= rst ? '0 : pushed_q + 3'(push);
    popped_q <= rst ? '0 : popped_q + 3'(valid && ready_i);
    if (!rst) begin
      assert (level == 3'(pushed_q - popped_q));
      assert (valid == (level != 0 || (FallThrough && push)));
      assert (!valid || data == popped_q);
      cover (level == 4);
    end
  end

endmodule
