// The accesses that wait to be counted, in the order of their commits, with the ends of the epochs
// between them. This is what keeps counting off the requests' way.
//
// Its reader takes items ahead of their fates, and may go back to the oldest that it has not used.
//
// A write to the NVM is never left out of the count, so only a few are let in at a time. They wait
// for the counts, and nothing else has to.
//
// Latency: two cycles. Throughput: one item a cycle.
module tandem_heat_backlog
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter int PageBits = 14,
  parameter int Depth    = 512
) (
  input  logic    clk_i,
  input  logic    rst_i,
  output logic    idle_o,
  output logic    long_o,  // it is half full

  // What enters. There is always room for a tick and a barrier.
  input  commit_t commit_i,
  input  logic    tick_i,
  input  logic    barrier_i,
  output room_t   room_o,
  output room_t   write_room_o,  // for a write to the NVM

  // The reader
  input  logic    read_i,
  output logic    valid_o,       // a cycle later, if there was an item
  output item_t   item_o,
  input  logic    used_i,        // the oldest item that has been read
  input  logic    used_write_i,  // and it was a write to the NVM
  input  logic    rewind_i       // the others are read again
);

  localparam int PtrBits  = $clog2(Depth);
  localparam int ItemBits = $bits(item_t) - $bits(page_t) + PageBits;
  localparam int Writes   = 32;
  localparam int Unseen   = 8;  // more than can enter while `room_o` is out of date
  localparam int Items    = Depth - 2 * Unseen;

  typedef logic [PtrBits:0] ptr_t;

  ptr_t                    write_q, read_q, used_q, level_q;
  logic [$clog2(Writes):0] writes_q;
  logic [ItemBits-1:0]     stored;
  item_t                   item;
  logic                    push, read, wrote, rewind_q;

  assign item   = '{
    access: commit_i.access, accessed: commit_i.valid, tick: tick_i, barrier: barrier_i
  };
  assign push   = commit_i.valid || tick_i || barrier_i;
  assign wrote  = commit_i.valid && commit_i.access.nvm && commit_i.access.write;
  assign read   = read_i && read_q != write_q && !rewind_q;
  assign item_o = item_t'(stored);
  assign idle_o = write_q == used_q;

  tandem_ram #(.Width(ItemBits), .AddrBits(PtrBits)) u_items (
    .clk_i, .write_i(push), .write_addr_i(PtrBits'(write_q)), .write_data_i(ItemBits'(item)),
    .read_i(read), .read_addr_i(PtrBits'(read_q)), .read_zero_i(1'b0), .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    if (push) write_q <= write_q + 1'b1;
    if (used_i) used_q <= used_q + 1'b1;
    if (read) read_q <= read_q + 1'b1;
    if (rewind_q) read_q <= used_q;
    rewind_q <= rewind_i;
    valid_o  <= read && !rewind_i;

    if (wrote != used_write_i) writes_q <= wrote ? writes_q + 1'b1 : writes_q - 1'b1;
    level_q      <= write_q - used_q;
    long_o       <= int'(level_q) >= Depth / 2;
    room_o       <= '{any: int'(level_q) < Items, favored: int'(level_q) < Items + Unseen};
    write_room_o <= '{any: int'(writes_q) < Writes, favored: int'(writes_q) < Writes + Unseen};

    if (rst_i) {write_q, read_q, used_q, level_q, writes_q, rewind_q, valid_o} <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^{commit_i, item};

`ifndef SYNTHESIS
  NoOverflow_A: assert property (@(posedge clk_i)
      rst_i || !push || int'(ptr_t'(write_q - used_q)) < Depth);
`endif

endmodule
