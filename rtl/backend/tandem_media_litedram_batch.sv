// Holds writes back and lets reads pass them, so that DRAM turns its bus round, and leaves the
// reads' rows, once for a batch of writes and not once for each.
//
// The writes go when there are Batch of them, when the first has waited 2**WaitBits cycles, or when
// a read may be for the address of one. Reads then wait until none is left. Addresses are compared
// by a short digest, since a false match only ends a batch early.
//
// Latency: none for a read. Throughput: one command a cycle.
module tandem_media_litedram_batch #(
  parameter int AddrBits   = 24,
  parameter int Words      = 32,  // never exceeded: it is the size of the pool of write words
  parameter int Batch      = 16,
  parameter int DigestBits = 10,
  parameter int WaitBits   = 10,
  localparam int WordBits  = $clog2(Words)
) (
  input  logic                clk_i,
  input  logic                rst_i,

  // The commands, in their order
  input  logic                valid_i,
  output logic                ready_o,
  input  logic                write_i,
  input  logic [AddrBits-1:0] addr_i,
  input  logic [WordBits-1:0] word_i,  // where a write's data is

  // The same, with the writes in batches
  output logic                valid_o,
  input  logic                ready_i,
  output logic                write_o,
  output logic [AddrBits-1:0] addr_o,
  output logic [WordBits-1:0] word_o
);

  logic [DigestBits-1:0] digest;
  logic [Batch-1:0]      held_q, more_held, alike;  // held_q fills from the bottom
  logic [WaitBits:0]     waited_q;
  logic [AddrBits-1:0]   oldest;
  logic [WordBits:0]     unused_level;
  logic                  hold, stored, draining_q, conflict;

  always_comb begin
    digest = '0;
    for (int low = 0; low < AddrBits; low += DigestBits) digest ^= DigestBits'(addr_i >> low);
  end

  assign hold      = valid_i && write_i;
  assign more_held = Batch'({held_q, 1'b1});
  assign conflict  = |(alike & held_q);

  tandem_cam #(.Width(DigestBits), .Entries(Batch)) u_digests (
    .clk_i, .write_i(hold ? more_held & ~held_q : '0), .write_key_i(digest), .key_i(digest),
    .match_o(alike)
  );

  tandem_fifo #(.Width(AddrBits + WordBits), .Depth(Words)) u_writes (
    .clk_i, .rst_i, .push_i(hold), .data_i({addr_i, word_i}), .level_o(unused_level),
    .valid_o(stored), .ready_i(draining_q && ready_i), .data_o({oldest, word_o})
  );

  assign write_o = draining_q && stored;
  assign valid_o = write_o || (valid_i && !write_i && !conflict);
  assign addr_o  = write_o ? oldest : addr_i;
  assign ready_o = write_i || (!write_o && !conflict && ready_i);

  always_ff @(posedge clk_i) begin
    draining_q <= write_o || held_q[Batch-1] || waited_q[WaitBits] ||
                  (valid_i && !write_i && conflict);
    waited_q   <= held_q[0] ? waited_q + 1'b1 : '0;
    if (hold) held_q <= more_held;
    if (write_o || rst_i) {held_q, waited_q} <= '0;
    if (rst_i) draining_q <= 1'b0;
  end

endmodule
