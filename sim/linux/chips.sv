// A DRAM's PHY and chips behind LiteDRAM's DFI, with the latencies of LiteDRAM's own model. The
// cells are in C++, where a part of them can be a file.
module chips #(
  parameter int Phases       = 4,
  parameter int BankBits     = 3,
  parameter int RowBits      = 11,
  parameter int ColumnBits   = 10,
  parameter int ReadLatency  = 8,
  parameter int WriteLatency = 1
) (
  input  logic                                 clk,
  input  logic                                 rst,
  // A command in each phase: CS, RAS, CAS and WE, which are active low
  input  logic [Phases-1:0][3:0]               command,
  input  logic [Phases-1:0][BankBits-1:0]      bank,
  input  logic [Phases-1:0][RowBits-1:0]       address,
  // A burst of 16 bytes
  input  logic [127:0]                         wrdata,
  input  logic [15:0]                          wrdata_mask,
  output logic [127:0]                         rddata
);

  import "DPI-C" function void cells_read(input int burst, output bit [127:0] data);
  import "DPI-C" function void cells_write(input int burst, input bit [127:0] data, input int mask);

  localparam logic [3:0] Activate = 4'b0011, Write = 4'b0100, Read = 4'b0101;

  logic [RowBits-1:0] rows[2**BankBits];

  // What is due in each of the next 16 cycles
  logic [3:0]   now;
  logic [15:0]  writing;
  int           writes[16];
  logic [127:0] reads[16];

  assign rddata = reads[now];

  always_ff @(posedge clk) begin
    now <= now + 1'b1;
    writing[now] <= 1'b0;
    if (writing[now] && !rst) cells_write(writes[now], wrdata, int'(wrdata_mask));
    for (int p = 0; p < Phases; p++) begin
      automatic int burst = int'({rows[bank[p]], bank[p], address[p][ColumnBits-1:3]});
      if (command[p] == Activate) rows[bank[p]] <= address[p];
      if (command[p] == Write) begin
        writing[now+4'(WriteLatency)] <= 1'b1;
        writes[now+4'(WriteLatency)]  <= burst;
      end
      if (command[p] == Read) begin
        bit [127:0] data;
        cells_read(burst, data);
        reads[now+4'(ReadLatency)] <= data;
      end
    end
    if (rst) writing <= '0;
  end

endmodule
