// One LiteDRAM native port: its queue of commands, and what is needed when their data moves. A
// native port is in order, so both are plain queues.
module tandem_media_litedram_lane #(
  parameter int AddrBits   = 24,
  parameter int Commands   = 8,
  parameter int Reads      = 32,
  parameter int ReadWidth  = 8,
  parameter int Writes     = 16,  // never exceeded: it is the size of the shared pool
  parameter int WriteWidth = 4
) (
  input  logic                  clk_i,
  input  logic                  rst_i,

  // A command, with what its data will need
  output logic                  room_o,
  input  logic                  push_i,
  input  logic                  write_i,
  input  logic [AddrBits-1:0]   addr_i,
  input  logic [ReadWidth-1:0]  read_info_i,
  input  logic [WriteWidth-1:0] write_info_i,

  // The native port, and that for the word which moves
  output logic                  cmd_valid_o,
  input  logic                  cmd_ready_i,
  output logic                  cmd_we_o,
  output logic [AddrBits-1:0]   cmd_addr_o,
  input  logic                  wdata_ready_i,
  output logic [WriteWidth-1:0] write_info_o,
  input  logic                  rdata_valid_i,
  output logic [ReadWidth-1:0]  read_info_o
);

  logic [$clog2(Commands):0] commands;
  logic [$clog2(Reads):0]    reads;
  logic [$clog2(Writes):0]   unused_writes;
  logic                      read_expected, write_expected;

  assign room_o = int'(commands) != Commands && int'(reads) != Reads;

  tandem_fifo #(.Width(1 + AddrBits), .Depth(Commands)) u_commands (
    .clk_i, .rst_i, .push_i, .data_i({write_i, addr_i}), .level_o(commands),
    .valid_o(cmd_valid_o), .ready_i(cmd_ready_i), .data_o({cmd_we_o, cmd_addr_o})
  );

  tandem_fifo #(.Width(ReadWidth), .Depth(Reads)) u_reads (
    .clk_i, .rst_i, .push_i(push_i && !write_i), .data_i(read_info_i), .level_o(reads),
    .valid_o(read_expected), .ready_i(rdata_valid_i), .data_o(read_info_o)
  );

  tandem_fifo #(.Width(WriteWidth), .Depth(Writes)) u_writes (
    .clk_i, .rst_i, .push_i(push_i && write_i), .data_i(write_info_i), .level_o(unused_writes),
    .valid_o(write_expected), .ready_i(wdata_ready_i), .data_o(write_info_o)
  );

  logic unused_outside_assertions;
  assign unused_outside_assertions = read_expected ^ write_expected;

`ifndef SYNTHESIS
  RoomForEveryRead_A:  assert property (@(posedge clk_i) rst_i || !rdata_valid_i || read_expected);
  DataForEveryWrite_A: assert property (@(posedge clk_i) rst_i || !wdata_ready_i || write_expected);
`endif

endmodule
