// A first-in, first-out queue. The writer watches `level_o`, or knows by construction that there
// is room.
//
// Latency: one cycle, or none with FallThrough. Throughput: one entry a cycle.
module tandem_fifo #(
  parameter int Width       = 8,
  parameter int Depth       = 4,  // a power of two, at least 2
  parameter bit FallThrough = 1'b0
) (
  input  logic                   clk_i,
  input  logic                   rst_i,

  // The writer
  input  logic                   push_i,
  input  logic [Width-1:0]       data_i,
  output logic [$clog2(Depth):0] level_o,

  // The reader
  output logic                   valid_o,
  input  logic                   ready_i,
  output logic [Width-1:0]       data_o
);

  localparam int PtrBits = $clog2(Depth);

  logic [Width-1:0]   entries_q[Depth];
  logic [PtrBits-1:0] write_q, read_q;
  logic               stored_q, pop;

  assign valid_o = stored_q || (FallThrough && push_i);
  assign data_o  = FallThrough && !stored_q ? data_i : entries_q[read_q];
  assign pop     = valid_o && ready_i;

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      entries_q[write_q] <= data_i;
      write_q            <= write_q + 1'b1;
    end
    if (pop) read_q <= read_q + 1'b1;
    if (push_i != pop) begin
      level_o  <= push_i ? level_o + 1'b1 : level_o - 1'b1;
      stored_q <= push_i || level_o != 1;
    end
    if (rst_i) begin
      write_q  <= '0;
      read_q   <= '0;
      level_o  <= '0;
      stored_q <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  NoOverflow_A: assert property (@(posedge clk_i) rst_i || !(push_i && level_o[PtrBits]));
`endif

endmodule
