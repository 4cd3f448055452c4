// Stands in for rtl/lib/tandem_lfu.sv in every proof, and replaces any way at all. So a proof
// needs only two keys to see every eviction.
module tandem_lfu #(
  parameter int SetBits = 4,
  parameter int UseBits = 2
) (
  input  logic               clk_i,
  input  logic               clear_i,
  input  logic [SetBits-1:0] set_i,
  output logic [1:0]         victim_o,
  input  logic               use_i,
  input  logic [1:0]         way_i,
  input  logic               fills_i
);

  // verilator lint_off UNDRIVEN
  (* anyseq *) logic [1:0] any;
  // verilator lint_on UNDRIVEN

  assign victim_o = any;

  logic unused_inputs;
  assign unused_inputs = ^{clk_i, clear_i, set_i, use_i, way_i, fills_i, UseBits};

endmodule
