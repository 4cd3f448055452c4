// Many 32-bit counters in RAM, which wrap. One can be added to each cycle, and any can be read.
//
// They are cleared after reset, one a cycle, and take no additions until `ready_o`. A read is
// answered one cycle later.
module tandem_qos_counters #(
  parameter int AddrBits   = 4,
  parameter int AmountBits = 1
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  output logic                  ready_o,

  // An addition
  input  logic                  add_i,
  input  logic [AddrBits-1:0]   addr_i,
  input  logic [AmountBits-1:0] amount_i,

  // A read
  input  logic [AddrBits-1:0]   read_addr_i,
  output logic [31:0]           value_o
);

  logic [2:0]            valid_q;
  logic [AddrBits-1:0]   addrs_q[3];
  logic [AmountBits-1:0] amounts_q[3];
  logic [31:0]           stored, shown, old_q, sum, sum_q;
  logic                  write, from_sum_q, from_last_q, collided_q;

  assign write = valid_q[2] || !ready_o;
  assign sum   = old_q + 32'(amounts_q[2]);

  // Two copies, since a RAM has one read port.
  tandem_ram #(.Width(32), .AddrBits(AddrBits)) u_counting (
    .clk_i, .write_i(write), .write_addr_i(addrs_q[2]), .write_data_i(sum),
    .read_i(valid_q[0]), .read_addr_i(addrs_q[0]), .read_zero_i(1'b0), .read_data_o(stored)
  );
  tandem_ram #(.Width(32), .AddrBits(AddrBits)) u_shown (
    .clk_i, .write_i(write), .write_addr_i(addrs_q[2]), .write_data_i(sum),
    .read_i(1'b1), .read_addr_i(read_addr_i), .read_zero_i(!ready_o), .read_data_o(shown)
  );

  assign value_o = collided_q ? sum_q : shown;

  always_ff @(posedge clk_i) begin
    valid_q     <= {valid_q[1:0], add_i};
    addrs_q     <= '{addr_i, addrs_q[0], addrs_q[1]};
    amounts_q   <= '{amount_i, amounts_q[0], amounts_q[1]};
    from_sum_q  <= valid_q[1] && addrs_q[1] == addrs_q[0];
    from_last_q <= valid_q[2] && addrs_q[2] == addrs_q[0];
    collided_q  <= valid_q[2] && addrs_q[2] == read_addr_i;
    old_q       <= from_sum_q ? sum : from_last_q ? sum_q : stored;
    sum_q       <= sum;

    if (!ready_o) begin
      addrs_q[2] <= addrs_q[2] + 1'b1;
      ready_o    <= &addrs_q[2];
    end
    if (rst_i) {ready_o, addrs_q[2]} <= '0;
    if (rst_i || !ready_o) {valid_q, old_q, amounts_q[2]} <= '0;
  end

endmodule
