// The slice delivers what it took, in order, and stalls its source only while it holds two entries.
module slice_proof (
  input logic clk_i,
  input logic valid_i,
  input logic ready_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [2:0] taken_q, given_q, held, data;
  logic       ready, valid;

  tandem_slice #(.Width(3)) dut (
    .clk_i, .rst_i(rst), .valid_i, .ready_o(ready), .data_i(taken_q), .valid_o(valid), .ready_i,
    .data_o(data)
  );

  assign held = taken_q - given_q;

  always_ff @(posedge clk_i) begin
    taken_q <= rst ? '0 : taken_q + 3'(valid_i && ready);
    given_q <= rst ? '0 : given_q + 3'(valid && ready_i);
    if (!rst) begin
      assert (valid == (held != 0));
      assert (ready == (held != 2));
      assert (!valid || data == given_q);
      cover (held == 2 && given_q == 3);
    end
  end

endmodule
