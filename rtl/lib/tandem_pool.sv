// Hands out numbered slots and takes them back in any order. The next slot is chosen a cycle
// ahead, so the outputs come straight from registers.
//
// Throughput: one slot a cycle each way. A slot given back can be taken two cycles later.
module tandem_pool #(
  parameter  int Slots    = 4,
  localparam int SlotBits = tandem_pkg::index_bits(Slots)
) (
  input  logic                clk_i,
  input  logic                rst_i,

  // The slot on offer
  output logic                valid_o,
  output logic [SlotBits-1:0] slot_o,
  input  logic                take_i,

  // One that comes back
  input  logic                give_i,
  input  logic [SlotBits-1:0] give_slot_i
);

  logic [Slots-1:0]    free_q, given, lowest, unused_above;
  logic [SlotBits-1:0] lowest_slot;
  logic                refill;

  tandem_lowest #(.Width(Slots)) u_lowest (
    .bits_i(free_q), .lowest_o(lowest), .above_o(unused_above)
  );
  tandem_encode #(.Width(Slots)) u_slot (.onehot_i(lowest), .index_o(lowest_slot));
  tandem_decode #(.Width(Slots)) u_given (
    .valid_i(give_i), .index_i(give_slot_i), .onehot_o(given)
  );

  assign refill = !valid_o || take_i;

  always_ff @(posedge clk_i) begin
    free_q <= (refill ? free_q & ~lowest : free_q) | given;
    if (refill) begin
      valid_o <= |free_q;
      slot_o  <= lowest_slot;
    end
    if (rst_i) begin
      free_q  <= '1;
      valid_o <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  TakeOnlyOffered_A: assert property (@(posedge clk_i) rst_i || !take_i || valid_o);
  GiveOnlyTaken_A:   assert property (@(posedge clk_i) rst_i || !give_i || !free_q[give_slot_i]);
`endif

endmodule
