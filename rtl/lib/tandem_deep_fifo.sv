// A first-in, first-out queue in block RAM. A push while it is full is dropped.
//
// Latency: two cycles. Throughput: one entry a cycle.
module tandem_deep_fifo #(
  parameter int Width = 8,
  parameter int Depth = 512  // a power of two, at least 2
) (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   clear_i,  // drops all that was pushed before this cycle

  // The writer
  input  logic                   push_i,
  input  logic [Width-1:0]       data_i,
  output logic                   full_o,
  output logic [$clog2(Depth):0] level_o,  // with the entry on offer

  // The reader. `data_o` is zeros while `valid_o` is low.
  output logic                   valid_o,
  input  logic                   ready_i,
  output logic [Width-1:0]       data_o
);

  localparam int PtrBits = $clog2(Depth);

  logic [PtrBits:0] write_q, read_q;  // read_q is beyond the entry on offer
  logic             push, advance, show;

  assign level_o = write_q - read_q + (PtrBits + 1)'(valid_o);
  assign full_o  = level_o[PtrBits];
  assign push    = push_i && !full_o;
  assign advance = !valid_o || ready_i || clear_i || rst_i;
  assign show    = write_q != read_q && !clear_i && !rst_i;

  tandem_ram #(.Width(Width), .AddrBits(PtrBits)) u_entries (
    .clk_i, .write_i(push), .write_addr_i(write_q[PtrBits-1:0]), .write_data_i(data_i),
    .read_i(advance), .read_addr_i(read_q[PtrBits-1:0]), .read_zero_i(!show), .read_data_o(data_o)
  );

  always_ff @(posedge clk_i) begin
    if (push) write_q <= write_q + 1'b1;
    if (advance) valid_o <= show;
    if (advance && show) read_q <= read_q + 1'b1;
    if (clear_i) read_q <= write_q;
    if (rst_i) {write_q, read_q} <= '0;
  end

endmodule
