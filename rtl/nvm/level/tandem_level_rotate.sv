// Start-Gap's mapping from a place in the permuted data to its slot, with every region's pointers.
// Pointers are kept multiplied by the number of regions, so nothing needs shifting.
//
// `region_i` is due two cycles before its `place_i`; the outputs follow that in the same cycle.
module tandem_level_rotate
  import tandem_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter int LineAddrBits = 18,
  parameter int RegionBits   = 2
) (
  input  logic                    clk_i,
  input  geometry_t               geometry_i,

  // A lookup
  input  logic [RegionBits-1:0]   region_i,
  input  logic [LineAddrBits-1:0] place_i,
  output logic [LineAddrBits-1:0] slot_o,
  output logic                    stale_o,  // pointers changed since `region_i`: ask again

  // A region's new pointers
  input  logic                    store_i,
  input  logic [RegionBits-1:0]   store_region_i,
  input  gap_record_t             record_i
);

  typedef logic [LineAddrBits-1:0] line_t;

  line_t                 start, gap, start_q, gap_q, past_gap_q, base, turned;
  logic [LineAddrBits:0] lowered_q, wrapped;
  logic                  stored_q;

  tandem_ram #(.Width(2 * LineAddrBits), .AddrBits(RegionBits)) u_pointers (
    .clk_i, .write_i(store_i), .write_addr_i(store_region_i),
    .write_data_i({line_t'(record_i.start), line_t'(record_i.gap)}),
    .read_i(1'b1), .read_addr_i(region_i), .read_zero_i(1'b0), .read_data_o({start, gap})
  );

  assign base    = line_t'(geometry_i.base);
  assign wrapped = {1'b0, place_i} + lowered_q;
  assign turned  = wrapped[LineAddrBits] ? place_i + start_q : line_t'(wrapped);
  assign slot_o  = turned >= gap_q ? turned + past_gap_q : turned + base;

  always_ff @(posedge clk_i) begin
    past_gap_q <= base + line_t'(geometry_i.regions);
    start_q    <= start;
    lowered_q  <= {1'b0, start} - {1'b0, line_t'(geometry_i.data_lines)};
    gap_q      <= gap;
    stored_q   <= store_i;
    stale_o    <= store_i || stored_q;
  end

  logic unused_fields;
  assign unused_fields = ^{geometry_i, record_i};

endmodule
