// The reads, or the writes, that an AXI medium has not answered yet, oldest first. It says whether
// a media line is among them. Lines are known by a short hash: a false match only delays a request.
module tandem_media_axi_pending
  import tandem_pkg::*;
#(
  parameter int Depth    = 16,
  parameter int HashBits = 8
) (
  input  logic                clk_i,
  input  logic                rst_i,

  // A line, and whether it is here
  input  logic [HashBits-1:0] hash_i,
  output logic                holds_o,

  // A request is sent
  input  logic                push_i,  // the line `hash_i`
  input  tag_t                tag_i,
  output logic                full_o,

  // The oldest is answered
  input  logic                pop_i,
  output tag_t                tag_o
);

  logic [Depth-1:0]       newest_q, oldest_q, pending_q, pushed, same;  // the first two are one-hot
  logic [$clog2(Depth):0] level;
  logic                   valid;

  assign pushed  = push_i ? newest_q : '0;
  assign holds_o = |(same & pending_q);
  assign full_o  = level[$clog2(Depth)];

  tandem_cam #(.Width(HashBits), .Entries(Depth)) u_lines (
    .clk_i, .write_i(newest_q & ~pending_q), .write_key_i(hash_i), .key_i(hash_i), .match_o(same)
  );

  tandem_fifo #(.Width($bits(tag_t)), .Depth(Depth)) u_tags (
    .clk_i, .rst_i, .push_i, .data_i(tag_i), .level_o(level),
    .valid_o(valid), .ready_i(pop_i), .data_o(tag_o)
  );

  always_ff @(posedge clk_i) begin
    pending_q <= (pending_q | pushed) & ~(pop_i ? oldest_q : '0);
    if (push_i) newest_q <= {newest_q[Depth-2:0], newest_q[Depth-1]};
    if (pop_i) oldest_q <= {oldest_q[Depth-2:0], oldest_q[Depth-1]};
    if (rst_i) begin
      pending_q <= '0;
      newest_q  <= Depth'(1);
      oldest_q  <= Depth'(1);
    end
  end

  logic unused_outside_assertions;
  assign unused_outside_assertions = ^{valid, level};

`ifndef SYNTHESIS
  AnswerOnlyAsked_A: assert property (@(posedge clk_i) rst_i || !pop_i || valid);
`endif

endmodule
