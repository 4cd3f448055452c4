// A balance of `adaptive` never wraps: a credit never lowers it, and a debit never raises it. It
// takes every amount while it is between its floor and its cap.
module balance_proof (
  input logic              clk_i,
  input logic              book_i,
  input logic signed [9:0] amount_i
);

  localparam int Cap = 256;

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic signed [9:0] balance;
  logic              booked_q;
  int                was_q, amount_q;

  tandem_policy_balance #(.CapBits($clog2(Cap))) dut (
    .clk_i, .clear_i(rst), .book_i, .amount_i, .balance_o(balance)
  );

  always_ff @(posedge clk_i) begin
    assume (-Cap <= int'(amount_i) && int'(amount_i) <= Cap);
    booked_q <= book_i && !rst;
    was_q    <= int'(balance);
    amount_q <= int'(amount_i);
    if (!rst) begin
      assert (int'(balance) >= -Cap);
      if (booked_q) begin
        assert (int'(balance) == was_q + amount_q || int'(balance) == was_q);
        assert (int'(balance) == was_q + amount_q || was_q < 0 || was_q >= Cap);
      end
      cover (int'(balance) == -Cap);
      cover (int'(balance) == 2 * Cap - 1);
    end
  end

endmodule
