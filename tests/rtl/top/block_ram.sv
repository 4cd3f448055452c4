// What an ECP5 DP16KD does in the modes that Yosys uses; Yosys's own model has only the ports.
//
// The cells are 2,048 bytes of 9 bits, and narrower ports see 8 bits of each. At 36 bits, port A
// writes and port B reads, each with the data pins of both. A read of cells that the other port is
// writing is undefined, so here it gives their inverse.
module block_ram #(
  parameter int WidthA = 18,
  parameter int WidthB = 18
) (
  input  logic             clk_i,
  input  logic [1:0]       enable_i,
  input  logic [1:0]       write_i,
  input  logic [1:0]       reset_i,
  input  logic [1:0][13:0] addr_i,
  input  logic [35:0]      data_i,
  output logic [35:0]      data_o
);

  logic [8:0] cells_q[2048];

  function automatic int width(int port);
    return port == 0 ? WidthA : WidthB;
  endfunction

  function automatic int bytes(int port);
    return (width(port) + 8) / 9;
  endfunction

  function automatic logic [10:0] place(int port, logic [10:0] lane);
    return addr_i[port][13:3] & ~11'(bytes(port) - 1) | lane;
  endfunction

  function automatic logic writes(int port, logic [3:0] lane);
    return enable_i[port] && write_i[port] && (bytes(port) == 1 || addr_i[port][lane]);
  endfunction

  function automatic int offset(int port);
    return width(port) < 9 ? int'(addr_i[port][2:0]) & ~(width(port) - 1) : 0;
  endfunction

  function automatic int first_pin(int port);
    return width(port) == 36 ? 0 : 18 * port;
  endfunction

  function automatic logic [8:0] read(int port, logic [10:0] lane);
    logic [8:0] value = cells_q[place(port, lane)];
    logic       apart = width(port) < 9 && WidthA == WidthB && offset(0) != offset(1);
    for (int other = 0; other < bytes(1 - port); other++) begin
      if (writes(1 - port, 4'(other)) && place(1 - port, 11'(other)) == place(port, lane) &&
          !apart) begin
        value = ~value;
      end
    end
    return value >> offset(port);
  endfunction

  for (genvar port = 0; port < 2; port++) begin : gen_port
    localparam logic [8:0] Mask = width(port) < 9 ? 9'((1 << width(port)) - 1) : '1;
    for (genvar lane = 0; lane < bytes(port); lane++) begin : gen_lane
      localparam int Pin = first_pin(port) + 9 * lane;
      always_ff @(posedge clk_i) begin
        if (writes(port, lane)) begin
          cells_q[place(port, lane)] <= cells_q[place(port, lane)] & ~(Mask << offset(port)) |
                                        (data_i[Pin+:9] & Mask) << offset(port);
        end
        if (port == 1 || WidthA != 36) begin
          if (enable_i[port] && !write_i[port]) data_o[Pin+:9] <= read(port, lane);
          if (reset_i[port]) data_o[Pin+:9] <= '0;
        end
      end
    end
  end

endmodule
