// No requester starves. However the others contend for the lookups, the table and the queue, one
// that is neither throttled nor on a locked line commits within a bound, if a fill takes a bounded
// time and its entry stays until it is used, and the queue keeps draining. One that waits for
// the table takes no lookups meanwhile, and the table is claimed only for one that was refused it.
// None is told to wait for a fill that it did not start.
module issue_proof
  import tandem_pkg::*;
(
  input logic       clk_i,
  input logic [1:0] more_i,
  input logic       watched_i,
  input logic       hit_i,
  input logic       filled_i,
  input logic       drain_i
);

  localparam int Bound = 40;

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  // Each of two requesters has one request at a time on offer, and any number in flight.
  logic [2:0] grant, accept, retry, senior;
  logic [1:0] index, offered_q, cached_q, level_q, busy_q, push;
  logic       miss, claimed, write, idle_q, commits_q, waiting_q, watched_q, served;
  logic       missed_q;
  logic [2:0] parked_q, wanting_q, wanted_q;
  verdict_e   verdict;
  count_op_t  op;

  assign write  = op.write;
  assign served = accept[2'(watched_q)];

  // verilator lint_off PINCONNECTEMPTY
  tandem_map_issue #(.Requesters(3)) u_issue (
    .clk_i, .rst_i(rst), .valid_i({1'b0, offered_q}), .enable_i('1), .hold_i(1'b0),
    .grant_o(grant), .choice_o(), .index_o(index), .accept_i(accept), .retry_i(retry),
    .verdict_i(verdict), .failed_i(1'b0), .table_busy_i(busy_q != 0), .open_i('1),
    .room_i({2{level_q < 1}}), .senior_room_i({2{level_q < 2}}), .throttled_o(), .backlog_o(),
    .senior_o(senior),
    .table_claimed_o(claimed)
  );

  tandem_map_commit #(.NumPorts(1)) u_commit (
    .clk_i, .rst_i(rst), .failed_i(1'b0), .volatile_pages_i(1), .persistent_pages_i('0),
    .swap_i('0), .ranges_i('{'0}), .grant_i(grant), .index_i(index), .lookup_i('0), .remap_i(1'b0),
    .hit_i(cached_q[write] || hit_i), .frame_i('0), .senior_i(senior), .open_i('1),
    .room_i({2{level_q < 1}}), .senior_room_i({2{level_q < 2}}), .table_busy_i(busy_q != 0),
    .table_claimed_i(claimed), .key_o(), .frame_o(), .probe_o(), .servable_o(), .miss_o(miss),
    .count_o(), .count_op_o(op), .own_valid_i(1'b0), .own_ready_o(), .own_nvm_i(1'b0), .own_i('0),
    .push_o(push), .req_o(), .accept_o(accept), .retry_o(retry), .verdict_o(verdict), .slot_o(),
    .commit_o(), .usage_o(), .trespass_o(), .empty_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  always_ff @(posedge clk_i) begin
    automatic logic drains = level_q != 0 && (drain_i || idle_q);
    offered_q <= (offered_q & ~grant[1:0]) | retry[1:0] | more_i;
    busy_q    <= miss ? 2'b11 : filled_i ? '0 : busy_q >> 1;
    level_q   <= level_q + 2'(push[0]) - 2'(drains);
    idle_q    <= level_q != 0 && !drains;
    commits_q <= push[0];
    waiting_q <= offered_q[watched_q] || (waiting_q && !served);
    parked_q  <= busy_q == 0 ? '0 :
                 parked_q | (verdict inside {VerdictWaitFill, VerdictWaitTable} ? retry : '0);
    wanting_q <= (wanting_q & ~accept) | (verdict == VerdictWaitTable ? retry : '0);
    wanted_q  <= wanting_q;
    missed_q  <= miss;
    if (miss || push[0]) cached_q[write] <= miss;
    if (rst) begin
      watched_q <= watched_i;
      {offered_q, cached_q, level_q, busy_q, commits_q, waiting_q} <= '0;
      {parked_q, wanting_q, wanted_q} <= '0;
    end else begin
      assert (level_q <= 2);
      assert ((grant & parked_q) == 0 && (!claimed || wanted_q != 0));
      assert (retry == 0 || verdict != VerdictWaitFill || missed_q);
      cover (retry[0] && verdict == VerdictWaitTable);
      cover (commits_q && push[0]);
    end
  end

  deadline #(.Cycles(Bound)) u_deadline (
    .clk_i, .waiting_i(!rst && waiting_q && !served), .excused_i(1'b0)
  );

endmodule
