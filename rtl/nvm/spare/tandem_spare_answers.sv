// The way of the device's answers through the spare stage. They pass in no time until one has an
// error. That one is held, and raises the alarm. From then on each answer waits for the log's
// verdict, and is passed on or dropped.
//
// During a repair only the words of a request that is sent again pass, and the repair itself
// acknowledges a write.
module tandem_spare_answers
  import tandem_pkg::*;
#(
  parameter int CountBits = 7  // of the requests that can be unanswered
) (
  input  logic clk_i,
  input  logic rst_i,
  input  logic enable_i,  // or else errors pass

  // The requests
  input  logic push_i,
  output logic drained_o,  // all have been answered

  // The alarm, and the verdicts
  input  logic raise_i,
  output logic alarm_o,
  input  logic lower_i,
  input  logic verdict_i,
  input  logic of_ack_i,  // or else of the word on offer
  input  logic drop_i,
  output logic taken_o,   // that answer has gone

  // A repair
  input  logic repairing_i,
  input  logic resending_i,  // words pass
  input  logic spoil_i,      // with an error
  output logic error_o,      // an answer since the last push had one
  input  logic own_ack_valid_i,
  input  ack_t own_ack_i,

  // From the device. A write's error is seen there before the scheduler hands it on.
  input  logic write_failed_i,
  input  logic rsp_valid_i,
  output logic rsp_ready_o,
  input  rsp_t rsp_i,
  input  logic ack_valid_i,
  output logic ack_ready_o,
  input  ack_t ack_i,

  // To the fabric
  output logic rsp_valid_o,
  input  logic rsp_ready_i,
  output rsp_t rsp_o,
  output logic ack_valid_o,
  input  logic ack_ready_i,
  output ack_t ack_o
);

  // What becomes of one channel's answers. With neither `pass` nor `drop`, they are held.
  typedef struct packed {
    logic pass;
    logic watch;  // but hold one with an error
    logic drop;
  } gate_t;

  localparam gate_t Pass = '{pass: 1'b1, default: 1'b0};
  localparam gate_t Drop = '{drop: 1'b1, default: 1'b0};

  gate_t                rsp_gate_q, ack_gate_q;
  logic                 rsp_passes, ack_passes, word, ack, failed, raise, spoil_q;
  logic                 pushed_q, read_q, written_q;
  logic [CountBits-1:0] flying_q;

  assign rsp_passes = rsp_gate_q.pass && !(rsp_gate_q.watch && rsp_i.error);
  assign ack_passes = ack_gate_q.pass && !(ack_gate_q.watch && ack_i.error);

  assign rsp_valid_o = rsp_valid_i && rsp_passes;
  assign rsp_ready_o = rsp_gate_q.drop || (rsp_passes && rsp_ready_i);
  assign ack_valid_o = own_ack_valid_i || (ack_valid_i && ack_passes);
  assign ack_ready_o = ack_gate_q.drop || (ack_passes && ack_ready_i);
  assign ack_o       = own_ack_valid_i ? own_ack_i : ack_i;

  always_comb begin
    rsp_o       = rsp_i;
    rsp_o.error = rsp_i.error || spoil_q;
  end

  assign word      = rsp_valid_i && rsp_ready_o;
  assign ack       = ack_valid_i && ack_ready_o;
  assign taken_o   = word || ack;
  assign failed    = write_failed_i || (rsp_valid_i && rsp_i.error);
  assign raise     = raise_i || (rsp_gate_q.watch && failed);
  assign drained_o = flying_q == 0 && !pushed_q;

  always_ff @(posedge clk_i) begin
    if (repairing_i) begin
      rsp_gate_q <= resending_i ? Pass : Drop;
      ack_gate_q <= Drop;
    end else if (!alarm_o && !raise) begin
      {rsp_gate_q, ack_gate_q} <= {2{gate_t'{pass: 1'b1, watch: enable_i, drop: 1'b0}}};
    end else if (verdict_i) begin
      if (of_ack_i) ack_gate_q <= drop_i ? Drop : Pass;
      else rsp_gate_q <= drop_i ? Drop : Pass;
    end else if (!alarm_o || taken_o) begin
      {rsp_gate_q, ack_gate_q} <= '0;
    end

    if (raise) alarm_o <= 1'b1;
    if (lower_i) alarm_o <= 1'b0;
    spoil_q <= resending_i && spoil_i;

    if (pushed_q) error_o <= 1'b0;
    if ((word && rsp_i.error) || (ack && ack_i.error)) error_o <= 1'b1;

    {pushed_q, read_q, written_q} <= {push_i, word && rsp_i.last, ack};
    flying_q <= flying_q + CountBits'(signed'(3'(pushed_q) - 3'(read_q) - 3'(written_q)));

    if (rst_i) {alarm_o, pushed_q, read_q, written_q, flying_q, rsp_gate_q, ack_gate_q} <= '0;
  end

endmodule
