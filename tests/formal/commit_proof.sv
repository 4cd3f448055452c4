// No access outside a confined tenant's range reaches a medium, or even the page table: it is
// answered DECERR and reported. Nor does a throttled requester's reach the NVM. What does reach a
// medium is the lookup's own piece, in the frame found, and durable if it is a persistent write.
// This holds whatever the cache, the swap and the queues say.
module commit_proof
  import tandem_pkg::*;
(
  input logic        clk_i,
  input logic        valid_i,
  input logic [2:0]  index_i,
  input lookup_t     lookup_i,
  input range_t      range_a_i,
  input range_t      range_b_i,
  input page_t       volatile_pages_i,
  input page_t       persistent_pages_i,
  input swap_state_t swap_i,
  input logic        hit_i,
  input frame_t      frame_i,
  input logic [4:0]  senior_i,
  input logic [4:0]  open_i,
  input logic [3:0]  rooms_i,
  input logic [3:0]  flags_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [4:0] grant, accept;
  logic [1:0] push, trespass;
  logic       miss, count;
  req_t       req;
  slot_t      slot;
  frame_t     chosen;
  verdict_e   verdict;
  range_t     ranges[2];

  assign grant  = valid_i ? 5'b1 << index_i : '0;
  assign ranges = '{range_a_i, range_b_i};

  // The tags never give a persistent page a frame in DRAM, and a swap never moves one.
  lookup_t pieces_q[3];  // the lookups of the last three cycles
  frame_t  frame;
  assign frame = '{
    nvm: frame_i.nvm || pieces_q[1].key.space != SpaceVolatile, index: frame_i.index
  };

  // verilator lint_off PINCONNECTEMPTY
  tandem_map_commit #(.NumPorts(2)) dut (
    .clk_i, .rst_i(rst), .failed_i(flags_i[0]), .volatile_pages_i, .persistent_pages_i, .swap_i,
    .ranges_i(ranges), .grant_i(grant), .index_i, .lookup_i, .remap_i(flags_i[1]),
    .hit_i, .frame_i(frame), .senior_i, .open_i, .room_i(rooms_i[1:0]),
    .senior_room_i(rooms_i[3:2]), .table_busy_i(flags_i[2]), .table_claimed_i(flags_i[3]),
    .key_o(), .frame_o(chosen), .probe_o(), .servable_o(), .miss_o(miss), .count_o(count),
    .count_op_o(),
    .own_valid_i(1'b0), .own_ready_o(), .own_nvm_i(1'b0), .own_i('0), .push_o(push), .req_o(req),
    .accept_o(accept), .retry_o(), .verdict_o(verdict), .slot_o(slot), .commit_o(), .usage_o(),
    .trespass_o(trespass), .empty_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  // A lookup is judged by its tenant's range in the cycle after its grant.
  logic [2:0] indexes_q[3];
  logic [2:0] granted_q;
  logic [2:1] outside_q;
  logic       swapping_q;
  key_t       key;
  range_t     range;
  logic       within_range, failed_q;

  assign key          = pieces_q[0].key;
  assign range        = ranges[indexes_q[0][1]];
  assign within_range = key.space inside {SpaceVolatile, SpacePersistent} &&
                        key.page >= range.first[key.space[0]] &&
                        key.page < range.beyond[key.space[0]];

  always_ff @(posedge clk_i) begin
    granted_q  <= rst ? '0 : {granted_q[1:0], |grant};
    indexes_q  <= '{index_i, indexes_q[0], indexes_q[1]};
    pieces_q   <= '{lookup_i, pieces_q[0], pieces_q[1]};
    swapping_q <= swap_i.active;
    failed_q   <= flags_i[0];
    // A port never names the table's own space.
    outside_q  <= {outside_q[1], indexes_q[0] < 4 && key.space != SpaceOwner &&
                                 range.confined && !within_range};
    if (!rst) begin
      assert (push == '0 || (granted_q[1] && !outside_q[1]));
      assert (push == '0 || req.tag.source == source_t'(indexes_q[1][2:1]));
      assert (!(miss || count) || (granted_q[1] && !outside_q[1]));
      assert (!push[1] || open_i[indexes_q[1]]);
      if (accept != '0 && outside_q[2]) begin
        assert (verdict == (failed_q ? VerdictSlverr : VerdictDecerr) && trespass[indexes_q[2][1]]);
      end
      if (push != '0) begin
        assert (push == {chosen.nvm, !chosen.nvm} && (chosen == frame || swapping_q));
        assert (req.addr == addr_t'({chosen.index, 12'b0}) + addr_t'(pieces_q[1].first[11:0]) ||
                pieces_q[1].first >= 4096);
        assert (req.len == beat_t'(4'(8'(pieces_q[1].last - 8'(pieces_q[1].first)) >> 4)));
        assert (req.tag.slot == pieces_q[1].slot && req.write == indexes_q[1][0]);
        assert (req.durable == (req.write && pieces_q[1].key.space == SpacePersistent));
      end
      assert (accept == '0 || (accept == 5'b1 << indexes_q[2] && slot == pieces_q[2].slot));
      cover (push[1] && accept != '0 && outside_q[2]);
    end
  end

  streak u_streak (.clk_i, .happens_i(!rst && push != '0));

endmodule
