// The rule of every valid/ready channel: what is offered stays offered, unchanged, until it is
// taken. Simulations and proofs both use it.
module stream_rules #(
  parameter int Width   = 1,
  parameter bit Assumed = 1'b0  // the channel is an input
) (
  input logic             clk_i,
  input logic             rst_i,
  input logic             valid_i,
  input logic             ready_i,
  input logic [Width-1:0] data_i
);

  logic             stalled_q;
  logic [Width-1:0] data_q;

  always_ff @(posedge clk_i) begin
    stalled_q <= !rst_i && valid_i && !ready_i;
    data_q    <= data_i;
    if (!rst_i && stalled_q) begin
      if (Assumed) assume (valid_i && data_i == data_q);
      else assert (valid_i && data_i == data_q);
    end
  end

endmodule
