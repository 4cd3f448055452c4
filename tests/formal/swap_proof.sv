// Through any sequence of swaps the map stays a permutation, each DRAM frame's owner entry names
// its page, and a read of any line commits to the place that holds the last write to it, at any
// point of a swap. The engine, the copier and the commit point are real. The table is the faithful
// one of map_proof, and the media keep the order of each address and answer in any order.
module swap_proof
  import tandem_pkg::*;
#(
  parameter int Window = 1,
  parameter int Lines  = 2   // of a page
) (
  input logic       clk_i,
  input logic       order_i,
  input logic [1:0] pages_i[2],
  input logic       promotion_i,
  input logic       open_i,
  input logic       pinned_i,
  input logic       serve_i,
  input logic       lookup_i,
  input logic       write_i,
  input logic       data_i,
  input logic [1:0] page_i,
  input logic [1:0] line_i,
  input logic       room_i,
  input logic       rsp_i,
  input logic       fetch_i,
  input logic       ack_i,
  input logic [1:0] slots_i[3]
);

  localparam int Pages = 3, Slots = 2 * Window, PageBytes = 64 * Lines;
  localparam int LineIndex = $clog2(Lines), SlotBits = $clog2(Slots);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  // Frames are {nvm, index}: two in DRAM and one in NVM.
  logic [1:0] table_q[Pages], owners_q[2];

  function automatic frame_t frame_of(logic [1:0] bits);
    return '{nvm: bits[1], index: page_t'(bits[0])};
  endfunction

  swap_state_t  swap;
  probe_t       probe;
  progress_t    locked, moved;
  req_t         copy, req;
  key_t         key;
  logic [1:0]   push, probed;
  logic [511:0] fetched;
  logic idle, swapped, copied, probing, served_q, copy_valid, copy_ready, copy_nvm, grant;
  logic rsp, fetch, ack, unused_refused, unused_wanting;

  logic [SlotBits-1:0] rsp_slot, fetch_slot, ack_slot, slot;
  logic [Slots-1:0]    reading_q, fetching_q, writing_q, carried_q;

  assign probed     = 2'(probe.key.page);
  assign grant      = lookup_i && !copy_valid;
  assign rsp_slot   = SlotBits'(slots_i[0]);
  assign fetch_slot = SlotBits'(slots_i[1]);
  assign ack_slot   = SlotBits'(slots_i[2]);
  assign slot       = SlotBits'(req.tag.slot);
  assign rsp        = rsp_i && reading_q[rsp_slot];
  assign fetch      = fetch_i && fetching_q[fetch_slot];
  assign ack        = ack_i && writing_q[ack_slot] && !fetching_q[ack_slot];

  tandem_swap_engine u_engine (
    .clk_i, .rst_i(rst), .failed_i(1'b0), .valid_i(order_i), .ready_o(idle), .promotion_i,
    .page_a_i(page_t'(pages_i[0])), .page_b_i(page_t'(pages_i[1])), .done_o(swapped),
    .refused_o(unused_refused), .state_o(swap), .locked_i(locked), .moved_i(moved),
    .copied_i(copied), .probe_valid_o(probing), .probe_o(probe), .probe_done_i(served_q),
    .probe_result_i('{
      error: int'(probed) >= Pages, pinned: pinned_i, default: '0,
      frame: frame_of(int'(probed) < Pages ? table_q[probed] : '0)
    })
  );

  tandem_swap_copy #(
    .DataWidth(512), .PageBytes(PageBytes), .MediaLineBytes(64), .Window(Window)
  ) u_copy (
    .clk_i, .rst_i(rst), .run_i(swap.active), .failed_i(1'b0), .open_i, .wanting_o(unused_wanting),
    .frame_a_i(swap.frame_a), .frame_b_i(swap.frame_b), .locked_o(locked), .moved_o(moved),
    .done_o(copied), .req_valid_o(copy_valid), .req_ready_i(copy_ready), .req_nvm_o(copy_nvm),
    .req_o(copy), .rsp_valid_i(rsp),
    .rsp_i('{tag: {SourceCopy, slot_t'(rsp_slot)}, last: 1'b1, default: '0}),
    .rsp_data_i(512'(carried_q[rsp_slot])), .ack_valid_i(ack),
    .ack_i('{tag: {SourceCopy, slot_t'(ack_slot)}, error: 1'b0}), .fetch_valid_i(fetch),
    .fetch_i('{tag: {SourceCopy, slot_t'(fetch_slot)}, beat: '0}), .fetch_data_o(fetched)
  );

  // verilator lint_off PINCONNECTEMPTY
  tandem_map_commit #(
    .NumPorts(1), .DataWidth(512), .PageBytes(PageBytes), .MediaLineBytes(64)
  ) u_commit (
    .clk_i, .rst_i(rst), .failed_i(1'b0), .volatile_pages_i(page_t'(Pages)),
    .persistent_pages_i('0), .swap_i(swap), .ranges_i('{'0}), .grant_i(3'(grant) << write_i),
    .index_i(2'(write_i)), .remap_i(1'b0), .hit_i(1'b1),
    .lookup_i('{
      key: {SpaceVolatile, page_t'(page_i)}, first: page_offset_t'(LineIndex'(line_i)) << 6,
      default: '0
    }),
    .frame_i(frame_of(key.page < page_t'(Pages) ? table_q[2'(key.page)] : '0)), .senior_i('0),
    .open_i('1), .room_i({2{room_i}}), .senior_room_i('1), .table_busy_i(1'b0),
    .table_claimed_i(1'b0), .key_o(key), .frame_o(), .probe_o(), .servable_o(), .miss_o(),
    .count_o(), .count_op_o(), .own_valid_i(copy_valid), .own_ready_o(copy_ready),
    .own_nvm_i(copy_nvm), .own_i(copy), .push_o(push), .req_o(req), .accept_o(), .retry_o(),
    .verdict_o(), .slot_o(), .commit_o(), .usage_o(), .trespass_o(), .empty_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  // A remap takes effect after any delay, and is answered in the next cycle.
  always_ff @(posedge clk_i) begin
    served_q <= probing && serve_i && !served_q;
    if (probing && serve_i && probe.op == ProbeRemap) begin
      if (probe.key.space == SpaceOwner) owners_q[probed[0]] <= 2'(probe.frame);
      else table_q[probed] <= {probe.frame.nvm, probe.frame.index[0]};
    end
    if (rst) begin
      served_q <= 1'b0;
      table_q  <= '{0, 1, 2};
      owners_q <= '{0, 1};
    end
  end

  // One bit of one line is followed, in every frame. Both the page and the line are any.
  logic [1:0]           page_q, frame;
  logic [LineIndex-1:0] line_q;
  logic [3:0]           cells_q;
  logic                 truth_q, own, on_line, watched, fetched_q, due_q;

  assign own     = push != 0 && req.tag.source == SourceCopy;
  assign frame   = {push[1], req.addr[$clog2(PageBytes)]};
  assign on_line = push != 0 && req.addr[6+:LineIndex] == line_q;
  assign watched = on_line && !own && key.page == page_t'(page_q);

  always_ff @(posedge clk_i) begin
    {page_q, line_q} <= {page_q, line_q};
    if (on_line && req.write) cells_q[frame] <= own ? carried_q[slot] : data_i;
    if (watched && req.write) truth_q <= data_i;

    if (rsp) reading_q[rsp_slot] <= 1'b0;
    if (fetch) fetching_q[fetch_slot] <= 1'b0;
    if (ack) writing_q[ack_slot] <= 1'b0;
    if (own && req.write) {fetching_q[slot], writing_q[slot]} <= '1;
    if (own && !req.write) begin
      {reading_q[slot], carried_q[slot]} <= {1'b1, on_line ? cells_q[frame] : data_i};
    end
    {fetched_q, due_q} <= {fetch, carried_q[fetch_slot]};

    if (rst) begin
      {reading_q, fetching_q, writing_q, fetched_q} <= '0;
      truth_q <= cells_q[page_q];
      cells_q <= cells_q;
    end else begin
      assert (!watched || req.write || cells_q[frame] == truth_q);
      assert (!fetched_q || fetched[0] == due_q);
      assert (!own || !(reading_q[slot] || writing_q[slot]));  // so at most Slots are in flight
      assert (push == 0 || (frame != 3 && req.addr >> $clog2(PageBytes) <= 1));
      assert (!probing || probe.key.space != SpacePersistent);
      if (idle) begin
        assert ((4'b1 << table_q[0] | 4'b1 << table_q[1] | 4'b1 << table_q[2]) == 4'b0111);
        assert (table_q[owners_q[0]] == 0 && table_q[owners_q[1]] == 1);
      end

      cover (swapped && table_q[2] == 0);
      cover (watched && !req.write && swap.active && moved != 0 && frame != table_q[page_q]);
    end
  end

  `include "swap.svh"

endmodule
