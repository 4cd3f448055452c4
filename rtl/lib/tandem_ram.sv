// A RAM with one write port and one registered read port, written so that it maps to block RAM.
//
// Reading the address that is being written gives an undefined word: users avoid or discard it.
// The output holds until the next read.
module tandem_ram #(
  parameter int Width    = 32,
  parameter int AddrBits = 4,
  parameter int Lanes    = 1   // equal parts of a word that can be written separately
) (
  input  logic                clk_i,

  // The write port
  input  logic [Lanes-1:0]    write_i,
  input  logic [AddrBits-1:0] write_addr_i,
  input  logic [Width-1:0]    write_data_i,

  // The read port
  input  logic                read_i,
  input  logic [AddrBits-1:0] read_addr_i,
  input  logic                read_zero_i,  // read zeros instead, through the RAM's output reset
  output logic [Width-1:0]    read_data_o
);

  localparam int LaneWidth = Width / Lanes;

  (* no_rw_check, ram_style = "block" *) logic [Width-1:0] words_q[2**AddrBits];

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= read_zero_i ? '0 : words_q[read_addr_i];
    if (|write_i) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        if (write_i[lane]) begin
          words_q[write_addr_i][lane*LaneWidth+:LaneWidth] <=
              write_data_i[lane*LaneWidth+:LaneWidth];
        end
      end
    end
  end

endmodule
