// The contract of every valid/ready channel: what is offered stays offered, unchanged, until it is
// taken.
module tandem_stream_contract #(
  parameter int Width        = 1,
  parameter bit AssumeSender = 1'b0
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             valid_i,  // the sender's
  input  logic [Width-1:0] data_i,
  input  logic             ready_i   // the receiver's
);

  logic             stalled_q;
  logic [Width-1:0] data_q;

  always_ff @(posedge clk_i) {stalled_q, data_q} <= {!rst_i && valid_i && !ready_i, data_i};

  tandem_rule #(AssumeSender) OfferHolds_A (
    clk_i, rst_i, !stalled_q || (valid_i && data_i == data_q)
  );

endmodule
