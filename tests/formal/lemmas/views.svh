// Declares NAME_used and NAME[], the entries of the tandem_fifo at PATH.
`define FIFO_VIEW(NAME, PATH, WIDTH, DEPTH)                                                     \
  logic [DEPTH-1:0] NAME``_used;                                                                \
  logic [WIDTH-1:0] NAME[DEPTH];                                                                \
  fifo_view #(.Width(WIDTH), .Depth(DEPTH)) u_``NAME (                                          \
    .clk_i, .rst_i(rst), .entries_i(PATH.entries_q), .read_i(PATH.read_q),                      \
    .write_i(PATH.write_q), .level_i(PATH.level_o), .stored_i(PATH.stored_q),                   \
    .used_o(NAME``_used), .entries_o(NAME)                                                      \
  );
