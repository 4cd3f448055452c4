// A medium of one-word lines for core_proof. It serves one request a cycle. Once `narrow_i` is set
// it keeps only bit 0 of a line, except in the two lines from Table on.
module tiny_medium
  import tandem_pkg::*;
#(
  parameter int Lines = 8,
  parameter int Table = Lines
) (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         narrow_i,
  input  logic         req_valid_i,
  output logic         req_ready_o,
  input  req_t         req_i,
  input  logic         wdata_valid_i,
  output logic         wdata_ready_o,
  input  logic [511:0] wdata_i,
  input  logic [63:0]  wstrb_i,
  output logic         rsp_valid_o,
  output logic         ack_valid_o,
  input  logic         taken_i,
  output tag_t         tag_o,
  output logic [511:0] rdata_o
);

  logic [511:0]             words_q[Lines], table_q[2];
  logic [Lines-1:0]         bits_q;
  logic [$clog2(Lines)-1:0] line;
  logic                     in_table;

  assign line          = req_i.addr[6+:$clog2(Lines)];
  assign in_table      = int'(line) / 2 == Table / 2;
  assign req_ready_o   = req_valid_i && (wdata_valid_i || !req_i.write) &&
                         (taken_i || !(rsp_valid_o || ack_valid_o));
  assign wdata_ready_o = req_ready_o && req_i.write;

  always_ff @(posedge clk_i) begin
    if (taken_i) {rsp_valid_o, ack_valid_o} <= '0;
    if (req_ready_o) begin
      {rsp_valid_o, ack_valid_o, tag_o} <= {!req_i.write, req_i.write, req_i.tag};
      rdata_o <= in_table ? table_q[line[0]] : narrow_i ? 512'(bits_q[line]) : words_q[line];
    end
    if (wdata_ready_o) begin
      words_q[line] <= wdata_i;
      bits_q[line]  <= wdata_i[0];
      for (int n = 0; n < 64; n++) begin
        if (in_table && wstrb_i[n]) table_q[line[0]][8*n+:8] <= wdata_i[8*n+:8];
      end
    end
    if (rst_i) {rsp_valid_o, ack_valid_o} <= '0;
    else assert (!req_valid_i || (req_i.addr < addr_t'(64 * Lines) && req_i.len == 0));
  end

  logic unused_fields;
  assign unused_fields = ^req_i;

endmodule
