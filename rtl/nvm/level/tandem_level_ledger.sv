// Every region's newest gap record and the ring line that holds it, with a working copy for the
// region in hand. Recovery fills that copy from the medium; a gap move derives it from the stored
// one. `store_i` makes it the region's state.
//
// A move takes `fetch_i`, `advance_i` and `settle_i` in three cycles running. `old_gap_o` then
// holds until the next fetch.
module tandem_level_ledger
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter int LineAddrBits = 18,
  parameter int RegionBits   = 2
) (
  input  logic                    clk_i,
  input  geometry_t               geometry_i,
  input  logic [RegionBits-1:0]   region_i,  // the one in hand

  // Recovery
  input  logic                    clear_i,      // record 0
  input  load_t                   load_i,
  input  logic [LineAddrBits-1:0] load_head_i,  // the ring line that it is from

  // A move
  input  logic                    fetch_i,
  input  logic                    advance_i,
  input  logic                    in_place_i,  // with `advance_i`: the pointers stay as they are
  input  logic                    settle_i,
  output logic [LineAddrBits-1:0] old_gap_o,
  output moves_t                  old_moves_o,

  // The working copy
  input  logic                    store_i,
  output gap_record_t             record_o,
  output logic [LineAddrBits-1:0] head_o   // its ring line
);

  typedef logic [LineAddrBits-1:0] line_t;

  typedef struct packed {
    moves_t moves;
    line_t  start;
    line_t  gap;
    line_t  head;
  } entry_t;

  entry_t old, new_q;
  line_t  size, row;
  logic   wraps_q;

  tandem_ram #(.Width($bits(entry_t)), .AddrBits(RegionBits)) u_entries (
    .clk_i, .write_i(store_i), .write_addr_i(region_i), .write_data_i(new_q),
    .read_i(fetch_i), .read_addr_i(region_i), .read_zero_i(1'b0), .read_data_o(old)
  );

  assign size        = line_t'(geometry_i.data_lines);
  assign row         = line_t'(geometry_i.regions);
  assign old_gap_o   = old.gap;
  assign old_moves_o = old.moves;
  assign head_o      = new_q.head;
  assign record_o    = '{
    zeros: '0, gap: 64'(new_q.gap), start: 64'(new_q.start), moves: 64'(new_q.moves)
  };

  gap_record_t loaded;

  always_comb begin
    loaded = record_o;
    for (int b = 0; b < $bits(gap_record_t) / 8; b++) begin
      if (5'(load_i.index) == 5'(b)) loaded[8*b+:8] = load_i.value;
    end
  end

  logic [LineAddrBits:0] next_head;
  logic                  head_carry_q;
  line_t                 next_start;

  assign next_head  = {1'b0, old.head} + {1'b0, row};
  assign next_start = new_q.start + row;

  always_ff @(posedge clk_i) begin
    if (load_i.record) begin
      new_q.moves <= moves_t'(loaded.moves);
      new_q.start <= line_t'(loaded.start);
      new_q.gap   <= line_t'(loaded.gap);
      new_q.head  <= load_head_i;
    end
    if (advance_i) begin
      new_q.moves                <= old.moves + 1'b1;
      new_q.start                <= old.start;
      new_q.gap                  <= old.gap - (in_place_i ? '0 : row);
      {head_carry_q, new_q.head} <= next_head;
      wraps_q                    <= old.gap == 0 && !in_place_i;
    end
    if (settle_i && (head_carry_q || new_q.head >= line_t'(geometry_i.lines))) begin
      new_q.head <= line_t'(geometry_i.rings) | line_t'(region_i);
    end
    if (clear_i || (settle_i && wraps_q)) new_q.gap <= size;
    if (settle_i && wraps_q) new_q.start <= next_start == size ? '0 : next_start;
    if (clear_i) {new_q.moves, new_q.start} <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^{geometry_i, load_i, loaded};

endmodule
