// Between the backlog and the tags of the counts: however often misses and a lack of room send the
// reader back, each access makes exactly one step, in order, and so does each probe.
module tags_proof
  import tandem_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_heat_pkg::*;
(
  input logic       clk_i,
  input logic       commit_i,
  input logic       probe_i,
  input logic [1:0] probe_page_i,
  input logic       chosen_i,
  input logic       can_fetch_i,
  input logic       room_i
);

  localparam cfg_t Cfg = '{PageBits: 2, HeatEntries: 8, default: '0};

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  // An access's page is its number.
  logic [1:0] committed_q, stepped_q, probed_page_q;
  logic       commit, probing_q, cleared, read, valid, used, rewind, taken, push, idle;
  item_t      item;
  step_t      step;

  assign commit = commit_i && cleared && 2'(committed_q - stepped_q) != '1;

  // verilator lint_off PINCONNECTEMPTY
  tandem_heat_backlog #(.PageBits(Cfg.PageBits), .Depth(8)) u_backlog (
    .clk_i, .rst_i(rst), .idle_o(idle), .long_o(), .tick_i(1'b0), .barrier_i(1'b0),
    .commit_i('{valid: commit, queued: 1'b1, access: '{page: page_t'(committed_q), default: '0}}),
    .room_o(), .write_room_o(), .read_i(read), .valid_o(valid), .item_o(item), .used_i(used),
    .used_write_i(1'b0), .rewind_i(rewind)
  );

  tandem_heat_tags #(.Cfg(Cfg)) u_tags (
    .clk_i, .rst_i(rst), .cleared_o(cleared), .read_o(read), .valid_i(valid), .item_i(item),
    .used_o(used), .rewind_o(rewind), .probe_taken_o(taken), .chosen_i, .shift_i('0), .sampled_o(),
    .probe_i('{valid: probing_q, op: ProbeTouch, key: '{SpaceVolatile, page_t'(probed_page_q)}}),
    .left_out_o(), .can_fetch_i, .fetch_o(), .victim_o(), .room_i, .push_o(push), .step_o(step)
  );
  // verilator lint_on PINCONNECTEMPTY

  always_ff @(posedge clk_i) begin
    committed_q <= rst ? '0 : committed_q + 2'(commit);
    stepped_q   <= rst ? '0 : stepped_q + 2'(used);
    probing_q   <= !rst && (probing_q ? !taken : probe_i && cleared);
    if (!probing_q) probed_page_q <= probe_page_i;
    if (!rst) begin
      assert ({used, taken} == {push && !step.probe, push && step.probe});
      assert (!used || (step.item.accessed && step.item.access.page == page_t'(stepped_q)));
      assert (!taken || (probing_q && step.item.access.page == page_t'(probed_page_q)));
      assert (!taken || !step.item.accessed);
      assert (idle == (stepped_q == committed_q));
      cover (taken && step.evicts && !idle);
    end
  end

endmodule
