// A port's read side keeps AXI's rules, gives each beat the word at its address, and answers within
// a bound unless `commit`, a medium or the tenant holds it up. A medium's error never reads as
// OKAY, and a segment that `commit` answers reads as zeros, whatever its buffer holds.
module port_read_proof
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_host_pkg::*;
  import axi_rules_pkg::*;
(
  input logic       clk_i,
  input logic       arvalid_i,
  input logic       id_i,
  input logic [1:0] word_i,
  input logic       len_i,
  input logic [1:0] kind_i,
  input logic       rready_i,
  input logic       grant_i,
  input logic       refuse_i,
  input logic       answer_i,
  input logic       okay_i,
  input logic       rsp_i,
  input logic       slot_i,
  input logic       error_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  burst_t     ar;
  address_t   addr;
  lookup_t    lookup, committed;
  reply_t     reply;
  logic [31:0] rdata;
  logic [1:0] rresp, open;
  logic       lookup_valid, arready, rvalid, rid, rlast, grant, commit, unused_soon;

  // Two media lines of two words each. A word holds its own number, or after an error anything.
  assign ar = '{id: id_i, addr: 16'({word_i, 2'b00}), len: 8'(len_i), size: 2, kind: kind_i};

  logic [1:0]      pending_q, long_q, second_q;
  logic [1:0][2:0] firsts_q;
  logic            rsp, last;

  assign rsp  = rsp_i && pending_q[slot_i];
  assign last = long_q[slot_i] == second_q[slot_i];

  localparam cfg_t Cfg = '{
    AddrWidth: 16, DataWidth: 32, IdWidth: 1, Outstanding: 2, PageBytes: 512, MediaLineBytes: 8,
    PageBits: 2, PersistBase: 64'h8000, default: '0
  };

  arrival_t unused_arrival;

  tandem_host_read #(.Cfg(Cfg)) dut (
    .clk_i, .rst_i(rst), .failed_i(1'b0), .arvalid_i, .arready_o(arready), .arid_i(ar.id),
    .araddr_i(ar.addr), .arlen_i(ar.len), .arsize_i(ar.size), .arburst_i(ar.kind),
    .rvalid_o(rvalid), .rready_i, .rid_o(rid), .rdata_o(rdata), .rresp_o(rresp), .rlast_o(rlast),
    .lookup_valid_o(lookup_valid), .lookup_o(lookup), .lookup_grant_i(grant), .reply_i(reply),
    .lookup_soon_o(unused_soon), .arrival_o(unused_arrival),
    .bus_i('{
      rsp_valid: rsp,
      rsp:       '{
        tag: tag_t'(slot_i), beat: beat_t'(second_q[slot_i]), last: last, error: error_i
      },
      default:   '0
    }),
    .rsp_data_i(32'(3'((firsts_q[slot_i] | 3'(second_q[slot_i])) ^ 3'(error_i))))
  );

  replies u_commit (
    .clk_i, .rst_i(rst), .valid_i(lookup_valid), .lookup_i(lookup), .may_grant_i(grant_i),
    .refuse_i, .answer_i, .okay_i, .grant_o(grant), .reply_o(reply), .commit_o(commit),
    .committed_o(committed)
  );

  axi_read_rules u_rules (
    .clk_i, .rst_i(rst), .arvalid_i, .arready_i(arready), .ar_i(ar), .rvalid_i(rvalid), .rready_i,
    .rid_i(rid), .rdata_i(32'(rdata[2:0])), .rresp_i(rresp), .rlast_i(rlast), .open_o(open),
    .addr_o(addr)
  );

  logic held_up;
  assign held_up = pending_q != 0 || (lookup_valid && !grant_i) || reply.retry;

  deadline #(.Cycles(8)) u_deadline (
    .clk_i, .waiting_i(!rst && open != 0 && !rvalid && !held_up), .excused_i(1'b0)
  );

  logic [1:0] busy_q, blank_q;

  always_ff @(posedge clk_i) begin
    if (rsp) {pending_q[slot_i], second_q[slot_i]} <= {2{!last}};
    if (commit) begin
      pending_q[committed.slot[0]] <= 1'b1;
      firsts_q[committed.slot[0]]  <= committed.first[4:2];
      long_q[committed.slot[0]]    <= committed.last[2] != committed.first[2];
    end
    if (reply.accept) blank_q[committed.slot[0]] <= reply.answer;
    busy_q <= {busy_q[0], rvalid && rready_i};
    if (rst) begin
      {pending_q, second_q, busy_q} <= '0;
    end else begin
      assert (!commit || !pending_q[committed.slot[0]]);
      assert (!rvalid ||
              rdata[2:0] == (rresp == RespOkay && !blank_q[dut.done_tag] ? addr[4:2] : '0));
      cover (busy_q == '1 && rvalid && rresp == RespOkay);  // segments follow without a gap
      cover (rvalid && open == '1 && pending_q != 0);
    end
  end

  `include "port_read.svh"

endmodule
