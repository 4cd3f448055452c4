// A single cycle of reset is enough, from any state: in the cycle after it the whole core serves
// nobody, and reports no drain and no end of a swap.
module reset_proof (
  input logic clk_i,
  input logic rst_i
);

  logic just_reset_q = 1'b0;
  always_ff @(posedge clk_i) just_reset_q <= rst_i;

  // The pins that are left open are free.
  // verilator lint_off PINMISSING
  tandem #(
    .NumPorts(1), .DataWidth(32), .Outstanding(2), .CacheEntries(8), .MaxSwaps(2), .CopyWindow(1),
    .MediaLineBytes(64)
  ) dut (
    .clk(clk_i), .rst(rst_i)
  );
  // verilator lint_on PINMISSING

  always_ff @(posedge clk_i) begin
    if (just_reset_q) begin
      assert (!dut.ready && !dut.control.serve_core && !dut.control.serve_tenants);
      assert (!dut.run_status.drained && !dut.swap_status.swapped && !dut.swap_status.refused);
      cover ($past(dut.control.serve_tenants));
    end
  end

endmodule
