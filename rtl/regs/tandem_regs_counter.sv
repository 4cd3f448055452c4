// An event counter that software reads through a snapshot, so that its two halves, and all the
// counters together, are of one moment. An event counts a cycle after it is presented.
module tandem_regs_counter #(
  parameter int StepBits = 1
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic [StepBits-1:0] step_i,  // the events of this cycle
  input  logic                snapshot_i,
  output logic [31:0]         low_o,   // the snapshot
  output logic [15:0]         high_o
);

  logic [StepBits-1:0] step_q;
  logic [47:0]         count_q;

  always_ff @(posedge clk_i) begin
    step_q  <= step_i;
    count_q <= count_q + 48'(step_q);
    if (snapshot_i) {high_o, low_o} <= count_q;
    if (rst_i) begin
      step_q          <= '0;
      count_q         <= '0;
      {high_o, low_o} <= '0;
    end
  end

endmodule
