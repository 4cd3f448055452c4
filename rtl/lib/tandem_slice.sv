// A register slice: it cuts every combinational path through a valid/ready channel.
//
// Latency: one cycle. Throughput: one entry a cycle.
module tandem_slice #(
  parameter int Width = 8
) (
  input  logic             clk_i,
  input  logic             rst_i,

  // In
  input  logic             valid_i,
  output logic             ready_o,
  input  logic [Width-1:0] data_i,

  // Out
  output logic             valid_o,
  input  logic             ready_i,
  output logic [Width-1:0] data_o
);

  logic [Width-1:0] spare_q;  // holds an entry while `ready_o` is low
  logic             load;

  assign load = !valid_o || ready_i;

  always_ff @(posedge clk_i) begin
    if (ready_o) spare_q <= data_i;
    if (load) begin
      valid_o <= valid_i || !ready_o;
      data_o  <= ready_o ? data_i : spare_q;
    end
    ready_o <= load || (ready_o && !valid_i);
    if (rst_i) {valid_o, ready_o} <= 2'b01;
  end

endmodule
