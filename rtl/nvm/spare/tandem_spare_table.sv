// A small hash table in block RAM, with linear probing. A key stays until reset, though its value
// may change. It clears itself after reset.
//
// Latency: two cycles for each cell that is probed. The key holds from `find_i` to `store_i`.
module tandem_spare_table #(
  parameter int KeyBits   = 18,
  parameter int ValueBits = 8,
  parameter int CellBits  = 9
) (
  input  logic                 clk_i,
  input  logic                 rst_i,
  output logic                 empty_o,
  output logic                 full_o,  // half of the cells are in use, so no new key may come

  // A search. Its result is there once `busy_o` is low again.
  input  logic [KeyBits-1:0]   key_i,
  input  logic                 find_i,
  output logic                 busy_o,
  output logic                 hit_o,
  output logic [ValueBits-1:0] value_o,  // on a hit

  // After a search, that key gets a value
  input  logic                 store_i,
  input  logic [ValueBits-1:0] value_i,

  // One cell, shown a cycle after any in which the searches leave the RAM alone
  input  logic [CellBits-1:0]  cell_i,
  output logic                 shown_o,
  output logic [KeyBits-1:0]   shown_key_o,
  output logic [ValueBits-1:0] shown_value_o   // zero in an unused cell
);

  typedef logic [CellBits-1:0] cell_t;

  typedef struct packed {
    logic                 used;
    logic [ValueBits-1:0] value;
    logic [KeyBits-1:0]   key;
  } entry_t;

  // Reversed, so that a run of bad lines does not become a run of cells.
  function automatic cell_t hash(logic [KeyBits-1:0] key);
    hash = '0;
    for (int b = 0; b < KeyBits; b++) hash[CellBits-1-b%CellBits] ^= key[b];
  endfunction

  entry_t entry;
  cell_t  cell_q, probed, keys_q;
  logic   clearing_q, comparing_q, collided_q, probe, matches_key;

  assign probe       = find_i || collided_q;
  assign probed      = find_i ? hash(key_i) : collided_q || clearing_q ? cell_q + 1'b1 : cell_i;
  assign matches_key = entry.key == key_i;

  assign busy_o        = clearing_q || comparing_q || collided_q;
  assign full_o        = keys_q[CellBits-1];
  assign shown_key_o   = entry.key;
  assign shown_value_o = entry.value;

  tandem_ram #(.Width($bits(entry_t)), .AddrBits(CellBits)) u_cells (
    .clk_i, .write_i(store_i || clearing_q), .write_addr_i(cell_q),
    .write_data_i({!clearing_q, clearing_q ? '0 : value_i, key_i}),
    .read_i(1'b1), .read_addr_i(probed), .read_zero_i(empty_o), .read_data_o(entry)
  );

  always_ff @(posedge clk_i) begin
    if (probe || clearing_q) cell_q <= probed;
    if (&cell_q) clearing_q <= 1'b0;

    shown_o     <= !probe && !store_i && !clearing_q;
    comparing_q <= probe;
    collided_q  <= comparing_q && entry.used && !matches_key;
    if (comparing_q) {hit_o, value_o} <= {entry.used, entry.value};

    if (store_i) begin
      {empty_o, hit_o, value_o} <= {2'b01, value_i};
      if (!hit_o) keys_q <= keys_q + 1'b1;
    end

    if (rst_i) begin
      {clearing_q, empty_o}                     <= '1;
      {comparing_q, collided_q, cell_q, keys_q} <= '0;
    end
  end

`ifndef SYNTHESIS
  OrdersOnlyIdle_A: assert property (@(posedge clk_i) rst_i || !busy_o || !(find_i || store_i));
  NoOverflow_A: assert property (@(posedge clk_i) rst_i || !(store_i && !hit_o && full_o));
`endif

endmodule
