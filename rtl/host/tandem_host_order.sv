// Tracks one channel's pieces from allocation to response, and releases them in an order that
// AXI allows: in order within an ID, otherwise as they finish.
//
// The pieces of an ID form a chain, and a piece waits while its predecessor is still here. A read
// burst, once begun, is not interleaved with another. A write burst has one response, so each
// piece hands its error on to the next.
//
// Latency: a piece is at the output two cycles after it finishes. Throughput: one a cycle.
module tandem_host_order
  import tandem_pkg::*;
#(
  parameter  int Slots    = 16,
  parameter  int IdWidth  = 4,
  parameter  bit Write    = 1'b0,
  localparam int SlotBits = $clog2(Slots)
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                failed_i,  // turns every further response into SLVERR

  input  logic                add_i,
  input  logic [SlotBits-1:0] add_slot_i,
  input  logic [IdWidth-1:0]  add_id_i,
  input  logic                add_first_i,
  input  logic                add_last_i,

  // News from a medium.
  input  logic                finish_i,
  input  logic                error_i,
  input  logic [SlotBits-1:0] finish_slot_i,

  // A piece that will not go to a medium.
  input  logic                reject_i,
  input  logic                reject_decerr_i,
  input  logic [SlotBits-1:0] reject_slot_i,

  // The piece that will be at the output in the next cycle, if there is room there.
  output logic [SlotBits-1:0] next_slot_o,
  output logic                next_error_o,

  output logic                valid_o,
  input  logic                ready_i,
  output logic [SlotBits-1:0] slot_o,
  output logic [IdWidth-1:0]  id_o,
  output logic                last_o,
  output resp_e               resp_o
);

  typedef logic [Slots-1:0] slots_t;

  slots_t finished_q, waiting_q, tail_q, first_q, last_q, error_q, decerr_q;
  logic [IdWidth-1:0]  ids_q[Slots];
  logic [SlotBits-1:0] predecessor;

  slots_t added, same_id, linked, eligible, pick, taken, behind, released, handing_on;
  slots_t answered, rejected;
  logic   room, take, pick_error, pick_decerr;

  tandem_decode #(.Width(Slots)) u_added (
    .valid_i(add_i), .index_i(add_slot_i), .onehot_o(added)
  );
  tandem_decode #(.Width(Slots)) u_answered (
    .valid_i(finish_i || error_i), .index_i(finish_slot_i), .onehot_o(answered)
  );
  tandem_decode #(.Width(Slots)) u_rejected (
    .valid_i(reject_i), .index_i(reject_slot_i), .onehot_o(rejected)
  );

  tandem_cam #(.Width(IdWidth), .Entries(Slots)) u_ids (
    .clk_i, .write_i(added), .write_key_i(add_id_i), .key_i(add_id_i), .match_o(same_id)
  );

  assign linked = add_i ? same_id & tail_q : '0;

  tandem_encode #(.Width(Slots)) u_predecessor (.onehot_i(same_id & tail_q), .index_o(predecessor));

  // A piece that does not open a burst stops waiting only when its burst is under way, so masking
  // the opening pieces is enough to finish that burst first.
  always_comb begin
    eligible = finished_q & ~waiting_q;
    if (Write) eligible &= last_q | ~tail_q;
    else if (!last_o) eligible &= ~first_q;
  end

  assign room = !valid_o || ready_i;
  assign take = |eligible && room;

  tandem_arbiter #(.Width(Slots)) u_pick (
    .clk_i, .rst_i, .request_i(eligible), .advance_i(take), .grant_o(pick), .index_o(next_slot_o)
  );

  // Each piece remembers its predecessor, which means something only while it waits.
  tandem_cam #(.Width(SlotBits), .Entries(Slots)) u_predecessors (
    .clk_i, .write_i(added), .write_key_i(predecessor), .key_i(next_slot_o), .match_o(behind)
  );

  assign taken        = room ? pick : '0;
  assign released     = take ? behind & waiting_q : '0;
  assign pick_error   = |(pick & error_q);
  assign pick_decerr  = |(pick & decerr_q);
  assign handing_on   = Write ? pick & ~last_q : '0;
  assign next_error_o = pick_error || failed_i;

  always_ff @(posedge clk_i) begin
    if (add_i) begin
      ids_q[add_slot_i] <= add_id_i;
      for (int s = 0; s < Slots; s++) begin
        if (added[s]) {first_q[s], last_q[s]} <= {add_first_i, add_last_i};
      end
    end

    tail_q     <= (tail_q & ~linked & ~taken) | added;
    waiting_q  <= (waiting_q & ~released) | (|(linked & ~taken) ? added : '0);
    finished_q <= (finished_q & ~taken) | (finish_i ? answered : '0) | rejected;
    error_q    <= (error_q & ~added) | (error_i ? answered : '0) | rejected |
                  (|(handing_on & error_q) ? released : '0);
    decerr_q   <= (decerr_q & ~added) | (reject_decerr_i ? rejected : '0) |
                  (|(handing_on & decerr_q) ? released : '0);

    if (room) valid_o <= take;
    if (take) begin
      slot_o <= next_slot_o;
      id_o   <= ids_q[next_slot_o];
      last_o <= |(pick & last_q);
      resp_o <= pick_decerr ? RespDecerr : next_error_o ? RespSlverr : RespOkay;
    end

    if (rst_i) begin
      tail_q     <= '0;
      waiting_q  <= '0;
      finished_q <= '0;
      valid_o    <= 1'b0;
      last_o     <= 1'b1;
    end
  end

`ifndef SYNTHESIS
  FinishOnce_A: assert property (@(posedge clk_i) rst_i || !finish_i || !finished_q[finish_slot_i]);
`endif

endmodule
