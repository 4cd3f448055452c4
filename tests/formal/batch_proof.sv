// Writes leave whole and in order, and within a bound, but one alone not at once unless a read
// comes. A read leaves in the cycle in which it is taken, after every earlier write to its address,
// though two addresses share each digest here.
module batch_proof (
  input logic       clk_i,
  input logic       valid_i,
  input logic       write_i,
  input logic [1:0] addr_i,
  input logic [1:0] word_i,
  input logic       ready_i,
  input logic [1:0] watched_i
);

  localparam int Words = 4;

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic       offer, ready, valid, write, expected, holds, leaves, reads;
  logic [1:0] addr, word, watched_q;
  logic [2:0] held_q, pending_q;  // all writes, and those to the watched address
  logic [3:0] oldest;
  logic [3:0] stored_q, alone_q;  // the last cycles had a write; and no second one, nor a read

  // The pool of write words has no more.
  assign offer = valid_i && !(write_i && int'(held_q) == Words);

  tandem_media_litedram_batch #(
    .AddrBits(2), .Words(Words), .Batch(2), .DigestBits(1), .WaitBits(2)
  ) dut (
    .clk_i, .rst_i(rst), .valid_i(offer), .ready_o(ready), .write_i, .addr_i, .word_i,
    .valid_o(valid), .ready_i, .write_o(write), .addr_o(addr), .word_o(word)
  );

  assign holds  = offer && ready && write_i;
  assign leaves = valid && ready_i && write;
  assign reads  = valid && ready_i && !write;

  backlog #(.Width(4), .Depth(Words)) u_writes (
    .clk_i, .rst_i(rst), .push_i(holds), .data_i({addr_i, word_i}), .pop_i(leaves),
    .valid_o(expected), .data_o(oldest)
  );

  deadline #(.Cycles(6)) u_deadline (
    .clk_i, .waiting_i(!rst && expected && !(valid && write)), .excused_i(1'b0)
  );

  always_ff @(posedge clk_i) begin
    held_q    <= held_q + 3'(holds) - 3'(leaves);
    pending_q <= pending_q + 3'(holds && addr_i == watched_q) - 3'(leaves && addr == watched_q);
    alone_q   <= {alone_q[2:0], held_q <= 1 && !(offer && !write_i)};
    stored_q  <= {stored_q[2:0], expected};
    if (rst) begin
      {held_q, pending_q, alone_q, stored_q, watched_q} <= {14'b0, watched_i};
    end else begin
      assert (!(valid && write) || (expected && {addr, word} == oldest));
      assert (reads == (offer && ready && !write_i));
      assert (!reads || (addr == addr_i && (addr != watched_q || pending_q == 0)));
      assert (!(valid && write && alone_q == '1 && stored_q[3:2] == '0));
      cover (reads && expected);
      cover (int'(held_q) == Words);
    end
  end

endmodule
