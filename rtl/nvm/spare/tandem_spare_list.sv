// Goes through the table of poison for software, one poisoned line for each command. After the last
// it reports none, and starts again. It takes only cycles in which no request needs the table.
module tandem_spare_list
  import tandem_nvm_pkg::*;
#(
  parameter int LineAddrBits = 18,
  parameter int CellBits     = 9
) (
  input  logic                    clk_i,
  input  logic                    rst_i,

  // The registers
  input  logic                    next_i,  // a pulse, which is ignored while it is busy
  output listed_t                 listed_o,

  // The table
  output logic [CellBits-1:0]     cell_o,
  input  logic                    shown_i,
  input  logic [LineAddrBits-1:0] line_i,
  input  logic                    poisoned_i
);

  logic [LineAddrBits-1:0] line_q;
  logic                    busy_q, found_q, beyond_q, settled_q, step;

  assign step     = busy_q && settled_q && shown_i;
  assign listed_o = '{busy: busy_q || next_i, found: found_q, line: media_line_t'(line_q)};

  always_ff @(posedge clk_i) begin
    settled_q <= !step;
    if (next_i) busy_q <= 1'b1;
    if (step) begin
      {beyond_q, cell_o} <= beyond_q ? '0 : {1'b0, cell_o} + 1'b1;
      busy_q             <= !poisoned_i && !beyond_q;
      found_q            <= poisoned_i && !beyond_q;
      if (poisoned_i) line_q <= line_i;
    end
    if (rst_i || (step && beyond_q)) line_q <= '0;
    if (rst_i) {busy_q, found_q, beyond_q, cell_o} <= '0;
  end

endmodule
