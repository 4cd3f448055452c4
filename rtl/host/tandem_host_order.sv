// Tracks one channel's segments from allocation to response, and releases them in an order that
// AXI allows: in order within an ID, otherwise as they finish.
//
// The segments of an ID form a chain, and a segment waits while its predecessor is still here. A
// read burst, once begun, is not interleaved with another. A write burst has one response, so each
// segment hands its error on to the next.
//
// Latency: a segment is at the output two cycles after it finishes. Throughput: one a cycle.
module tandem_host_order
  import tandem_pkg::*;
#(
  parameter  int Tags    = 16,
  parameter  int IdWidth = 4,
  parameter  bit Write   = 1'b0,
  localparam int TagBits = $clog2(Tags)
) (
  input  logic               clk_i,
  input  logic               rst_i,
  input  logic               failed_i,  // turns every further response into SLVERR

  // A new segment
  input  logic               add_i,
  input  logic [TagBits-1:0] add_tag_i,
  input  logic [IdWidth-1:0] add_id_i,
  input  logic               add_first_i,  // of its burst
  input  logic               add_last_i,
  output logic [TagBits-1:0] after_o,      // the tag of its predecessor, or else its own

  // News from a medium
  input  logic               finish_i,
  input  logic               error_i,
  input  logic [TagBits-1:0] finish_tag_i,

  // A segment that will not go to a medium, and so has no data
  input  logic               answer_i,
  input  resp_e              answer_resp_i,
  input  logic [TagBits-1:0] answer_tag_i,

  // The segment that will be at the output in the next cycle, if there is room there
  output logic [TagBits-1:0] next_tag_o,
  output logic               next_zeros_o,

  // The output
  output logic               valid_o,
  input  logic               ready_i,
  output logic [TagBits-1:0] tag_o,
  output logic [IdWidth-1:0] id_o,
  output logic               last_o,   // of its burst
  output logic               zeros_o,  // its data, whatever its buffer holds
  output resp_e              resp_o
);

  typedef logic [Tags-1:0] tags_t;

  tags_t finished_q, waiting_q, tail_q, first_q, last_q, error_q, decerr_q, blank_q;
  logic [IdWidth-1:0]  ids_q[Tags];
  logic [TagBits-1:0] predecessor;

  tags_t added, same_id, linked, eligible, pick, taken, behind, released, handing_on;
  tags_t told, answered;
  logic  room, take, pick_error, pick_decerr;

  tandem_decode #(.Width(Tags)) u_added (
    .valid_i(add_i), .index_i(add_tag_i), .onehot_o(added)
  );
  tandem_decode #(.Width(Tags)) u_told (
    .valid_i(finish_i || error_i), .index_i(finish_tag_i), .onehot_o(told)
  );
  tandem_decode #(.Width(Tags)) u_answered (
    .valid_i(answer_i), .index_i(answer_tag_i), .onehot_o(answered)
  );

  tandem_cam #(.Width(IdWidth), .Entries(Tags)) u_ids (
    .clk_i, .write_i(added), .write_key_i(add_id_i), .key_i(add_id_i), .match_o(same_id)
  );

  assign linked  = add_i ? same_id & tail_q : '0;
  assign after_o = |(same_id & tail_q) ? predecessor : add_tag_i;

  tandem_encode #(.Width(Tags)) u_predecessor (.onehot_i(same_id & tail_q), .index_o(predecessor));

  // A segment that does not open a burst stops waiting only when its burst is under way, so masking
  // the opening segments is enough to finish that burst first.
  always_comb begin
    eligible = finished_q & ~waiting_q;
    if (Write) eligible &= last_q | ~tail_q;
    else if (!last_o) eligible &= ~first_q;
  end

  assign room = !valid_o || ready_i;
  assign take = |eligible && room;

  tandem_arbiter #(.Width(Tags)) u_pick (
    .clk_i, .rst_i, .request_i(eligible), .advance_i(take), .grant_o(pick), .index_o(next_tag_o)
  );

  // Each segment remembers its predecessor, which means something only while it waits.
  tandem_cam #(.Width(TagBits), .Entries(Tags)) u_predecessors (
    .clk_i, .write_i(added), .write_key_i(predecessor), .key_i(next_tag_o), .match_o(behind)
  );

  assign taken        = room ? pick : '0;
  assign released     = take ? behind & waiting_q : '0;
  assign pick_error   = |(pick & error_q);
  assign pick_decerr  = |(pick & decerr_q);
  assign handing_on   = Write ? pick & ~last_q : '0;
  assign next_zeros_o = pick_error || failed_i || |(pick & blank_q);

  always_ff @(posedge clk_i) begin
    if (add_i) begin
      ids_q[add_tag_i] <= add_id_i;
      for (int s = 0; s < Tags; s++) begin
        if (added[s]) {first_q[s], last_q[s]} <= {add_first_i, add_last_i};
      end
    end

    tail_q     <= (tail_q & ~linked & ~taken) | added;
    waiting_q  <= (waiting_q & ~released) | (|(linked & ~taken) ? added : '0);
    finished_q <= (finished_q & ~taken) | (finish_i ? told : '0) | answered;
    error_q    <= (error_q & ~added) | (error_i ? told : '0) |
                  (answer_resp_i != RespOkay ? answered : '0) |
                  (|(handing_on & error_q) ? released : '0);
    decerr_q   <= (decerr_q & ~added) | (answer_resp_i == RespDecerr ? answered : '0) |
                  (|(handing_on & decerr_q) ? released : '0);
    blank_q    <= Write ? '0 : (blank_q & ~added) | answered;

    if (room) valid_o <= take;
    if (take) begin
      tag_o   <= next_tag_o;
      id_o    <= ids_q[next_tag_o];
      last_o  <= |(pick & last_q);
      zeros_o <= next_zeros_o;
      resp_o  <= pick_decerr ? RespDecerr : pick_error || failed_i ? RespSlverr : RespOkay;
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
  FinishOnce_A: assert property (@(posedge clk_i) rst_i || !finish_i || !finished_q[finish_tag_i]);
`endif

endmodule
