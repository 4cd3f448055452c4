// The arbiter grants exactly one requester whenever there is one, and none waits for more than
// Width - 1 others.
module arbiter_proof (
  input logic       clk_i,
  input logic [4:0] request_i,
  input logic       advance_i
);

  localparam int Width = 5;

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [Width-1:0]      grant;
  logic [2:0]            index;
  logic [Width-1:0][2:0] passed_q;

  tandem_arbiter #(.Width(Width)) dut (
    .clk_i, .rst_i(rst), .request_i, .advance_i, .grant_o(grant), .index_o(index)
  );

  always_ff @(posedge clk_i) begin
    if (!rst && request_i == 0) assert (grant == 0);
    if (!rst && request_i != 0) assert (grant == Width'(1) << index && request_i[index]);
    for (int r = 0; r < Width; r++) begin
      if (rst || !request_i[r] || (advance_i && grant[r])) passed_q[r] <= '0;
      else passed_q[r] <= passed_q[r] + 3'(advance_i);
      if (!rst) assert (int'(passed_q[r]) < Width);
    end
    if (!rst) cover (int'(passed_q[0]) == Width - 1);
  end

endmodule
