// A segment leaves only after it has finished, only once, and in order within its ID. Read bursts
// are not interleaved, and a write burst's last segment carries any error of the burst. Nothing
// that is picked after a fail-stop is OKAY.
module order_proof
  import tandem_pkg::*;
#(
  parameter bit Write = 1'b0
) (
  input logic       clk_i,
  input logic       add_i,
  input logic [1:0] add_slot_i,
  input logic       add_id_i,
  input logic       add_last_i,
  input logic       finish_i,
  input logic       error_i,
  input logic [1:0] finish_slot_i,
  input logic       ready_i,
  input logic       failed_i
);

  localparam int Slots = 4;

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [Slots-1:0] used_q, finished_q, failed_q, ids_q, lasts_q;
  logic [Slots-1:0] older_q[Slots];  // the segments of the same ID that were there first
  logic [1:0]       slot, after, unused_next, burst_failed_q;
  logic             in_burst_q, burst_id_q, out_burst_q, out_id_q, stopped_q;
  logic             add, add_id, finish, valid, id, last, leave, zeros, unused_next_zeros;
  resp_e            resp;

  assign add    = add_i && !used_q[add_slot_i];
  assign add_id = in_burst_q ? burst_id_q : add_id_i;
  assign finish = finish_i && used_q[finish_slot_i] && !finished_q[finish_slot_i];
  assign leave  = valid && ready_i;

  tandem_host_order #(.Tags(Slots), .IdWidth(1), .Write(Write)) dut (
    .clk_i, .rst_i(rst), .failed_i, .add_i(add), .add_tag_i(add_slot_i), .add_id_i(add_id),
    .add_first_i(!in_burst_q), .add_last_i, .finish_i(finish), .error_i(finish && error_i),
    .after_o(after), .finish_tag_i(finish_slot_i), .answer_i(1'b0), .answer_resp_i(RespOkay),
    .answer_tag_i(2'd0), .next_tag_o(unused_next), .next_zeros_o(unused_next_zeros),
    .valid_o(valid), .ready_i, .tag_o(slot), .id_o(id), .last_o(last), .zeros_o(zeros),
    .resp_o(resp)
  );

  tandem_stream_contract #(.Width(6)) u_stable (
    .clk_i, .rst_i(rst), .valid_i(valid), .ready_i, .data_i({slot, id, last, resp})
  );

  always_ff @(posedge clk_i) begin
    if (add) begin
      used_q[add_slot_i]     <= 1'b1;
      finished_q[add_slot_i] <= 1'b0;
      ids_q[add_slot_i]      <= add_id;
      lasts_q[add_slot_i]    <= add_last_i;
      older_q[add_slot_i]    <= used_q & (add_id ? ids_q : ~ids_q);
      in_burst_q             <= !add_last_i;
      burst_id_q             <= add_id;
    end
    if (finish) {finished_q[finish_slot_i], failed_q[finish_slot_i]} <= {1'b1, error_i};
    if (!valid || ready_i) stopped_q <= failed_i;
    if (leave) begin
      used_q[slot]            <= 1'b0;
      burst_failed_q[id]      <= Write && !last && (burst_failed_q[id] || failed_q[slot]);
      {out_burst_q, out_id_q} <= {!last, id};
      for (int s = 0; s < Slots; s++) older_q[s][slot] <= 1'b0;
    end
    if (rst) {used_q, in_burst_q, out_burst_q, burst_failed_q} <= '0;

    if (!rst && add && after != add_slot_i) assert (used_q[after] && ids_q[after] == add_id);
    if (!rst && valid) begin
      assert (used_q[slot] && finished_q[slot] && older_q[slot] == '0);
      assert (id == ids_q[slot] && last == lasts_q[slot]);
      assert (zeros == (resp != RespOkay));
      assert (Write || !out_burst_q || id == out_id_q);
      assert (resp == (failed_q[slot] || burst_failed_q[id] || stopped_q ? RespSlverr : RespOkay));
      cover (used_q == '1 && finished_q == Slots'(1) << slot && !last);
    end
  end

endmodule
