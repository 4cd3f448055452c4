// Divides the NVM into superblocks, slots and rings, by the rules in docs/nvm-format.md.
//
// The outputs are final LineAddrBits + 5 cycles after `changed_i`, which `valid_o` tells.
module tandem_format_geometry
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter int PageBytes      = 4096,
  parameter int MediaLineBytes = 256,
  parameter int LineAddrBits   = 18,
  parameter int RegionBits     = 2,
  parameter bit HasWear        = 1'b1
) (
  input  logic           clk_i,
  input  logic           rst_i,

  // The registers
  input  logic           changed_i,  // a pulse
  input  page_t          nvm_pages_i,
  input  wear_settings_t settings_i,

  // What follows from them
  output logic           valid_o,
  output logic           legal_o,   // the format can work with them
  output geometry_t      geometry_o,
  output page_t          frames_o   // the pages that are left for data
);

  localparam int PerPageBits = $clog2(PageBytes / MediaLineBytes);
  localparam int SmallBits   = (RegionBits > 5 ? RegionBits : 5) + 3;  // holds base + 3 R

  typedef logic [LineAddrBits-1:0] line_t;
  typedef logic [SmallBits-1:0]    small_t;

  logic                       start_q, divided, too_long;
  logic [1:0]                 finishing_q;
  logic [RegionBits:0]        regions_q;
  logic [RegionBits-1:0]      region_mask_q;
  logic [$bits(interval_t):0] divisor_q;
  logic [LineAddrBits-2:0]    ring_lines;
  logic [LineAddrBits:0]      left_q;
  line_t                      lines, rows_q, coarse, granule_mask_q, data_lines_q, rings_q;
  small_t                     base_q, skipped_q, overhead_q;

  assign lines    = line_t'(media_line_t'(nvm_pages_i) << PerPageBits);
  assign too_long = media_line_t'(rows_q) > media_line_t'(settings_i.region_lines);

  // The division outlasts the search for the number of regions.
  tandem_divide #(
    .DividendBits(LineAddrBits), .DivisorBits($bits(divisor_q)), .QuotientBits(LineAddrBits - 1)
  ) u_rings (
    .clk_i, .rst_i, .start_i(start_q), .dividend_i(lines), .divisor_i(divisor_q),
    .done_o(divided), .quotient_o(ring_lines)
  );

  always_comb begin
    for (int b = 0; b < LineAddrBits; b++) coarse[b] = |(lines >> (b + 9));
  end

  always_ff @(posedge clk_i) begin
    start_q   <= rst_i || changed_i;
    divisor_q <= {1'b0, settings_i.interval} + 1'b1;

    if (start_q) begin
      rows_q        <= lines;
      regions_q     <= 1;
      region_mask_q <= '0;
    end else if (too_long && !regions_q[RegionBits]) begin
      rows_q        <= rows_q >> 1;
      regions_q     <= regions_q << 1;
      region_mask_q <= region_mask_q | RegionBits'(regions_q);
    end

    base_q         <= (small_t'(region_mask_q) | small_t'(HeadBytes / MediaLineBytes - 1)) + 1'b1;
    skipped_q      <= base_q + small_t'(regions_q);
    overhead_q     <= skipped_q + (small_t'(regions_q) << 1);
    granule_mask_q <= coarse | line_t'(region_mask_q) | (line_t'(MinGranule) - 1'b1);
    left_q         <= {1'b0, lines} - {2'b0, ring_lines} - (LineAddrBits + 1)'(overhead_q);
    data_lines_q   <= left_q[LineAddrBits] ? '0 : line_t'(left_q) & ~granule_mask_q;
    rings_q        <= data_lines_q + line_t'(skipped_q);
    legal_o        <= data_lines_q != 0 && !too_long && settings_i.interval != 0 &&
                      settings_i.leveling <= (HasWear ? LevelingRandomized : LevelingOff);

    finishing_q <= {finishing_q[0], divided};
    if (finishing_q[1]) valid_o <= 1'b1;
    if (rst_i || changed_i || start_q) {finishing_q, valid_o} <= '0;
  end

  assign frames_o   = page_t'(media_line_t'(data_lines_q) >> PerPageBits);
  assign geometry_o = '{
    leveled:      HasWear && settings_i.leveling != LevelingOff,
    randomized:   HasWear && settings_i.leveling == LevelingRandomized,
    interval:     settings_i.interval,
    lines:        media_line_t'(lines),
    data_lines:   media_line_t'(data_lines_q),
    regions:      media_line_t'(regions_q),
    region_mask:  media_line_t'(region_mask_q),
    granule_mask: media_line_t'(granule_mask_q),
    base:         media_line_t'(base_q),
    rings:        media_line_t'(rings_q)
  };

endmodule
