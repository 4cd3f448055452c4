// Stands in for rtl/lib/tandem_ram.sv in every proof, and is as bad as that may be: a read that
// meets a write gives anything. With UPSETS, any read may also have one bit wrong.
module tandem_ram #(
  parameter int Width    = 32,
  parameter int AddrBits = 4,
  parameter int Lanes    = 1
) (
  input  logic                clk_i,
  input  logic [Lanes-1:0]    write_i,
  input  logic [AddrBits-1:0] write_addr_i,
  input  logic [Width-1:0]    write_data_i,
  input  logic                read_i,
  input  logic [AddrBits-1:0] read_addr_i,
  input  logic                read_zero_i,
  output logic [Width-1:0]    read_data_o
);

  localparam int LaneWidth = Width / Lanes;

  // verilator lint_off UNDRIVEN
  (* anyseq *) logic [Width-1:0] noise;
  // verilator lint_on UNDRIVEN

  logic [Width-1:0] words_q[2**AddrBits], word;

  always_comb begin
    word = words_q[read_addr_i];
`ifdef UPSETS
    word ^= noise & -noise;
`endif
    if (|write_i && write_addr_i == read_addr_i) word = noise;
  end

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= read_zero_i ? '0 : word;
    for (int lane = 0; lane < Lanes; lane++) begin
      if (write_i[lane]) begin
        words_q[write_addr_i][lane*LaneWidth+:LaneWidth] <= write_data_i[lane*LaneWidth+:LaneWidth];
      end
    end
  end

endmodule
