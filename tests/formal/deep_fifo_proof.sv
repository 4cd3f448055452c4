// The queue delivers what it took, in order and within two cycles, drops only what finds it full or
// is cleared, and shows zeros otherwise. The proof numbers the entries.
module deep_fifo_proof (
  input logic clk_i,
  input logic push_i,
  input logic clear_i,
  input logic ready_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [2:0] pushed_q, popped_q, level, data;
  logic       full, valid, due_q;

  tandem_deep_fifo #(.Width(3), .Depth(4)) dut (
    .clk_i, .rst_i(rst), .clear_i, .push_i, .data_i(pushed_q), .full_o(full), .level_o(level),
    .valid_o(valid), .ready_i, .data_o(data)
  );

  always_ff @(posedge clk_i) begin
    pushed_q <= rst ? '0 : pushed_q + 3'(push_i && !full);
    popped_q <= rst ? '0 : clear_i ? pushed_q : popped_q + 3'(valid && ready_i);
    due_q    <= !rst && level != 0 && !clear_i && !(valid && ready_i && level == 1);
    if (!rst) begin
      assert (level == 3'(pushed_q - popped_q) && level <= 4 && full == (level == 4));
      assert (valid == due_q);
      assert (data == (valid ? popped_q : '0));
      cover (full && valid);
    end
  end

endmodule
