// Divides the NVM into superblocks, notes, spares, slots and rings, by the rules in
// docs/nvm-format.md. If the spares leave no room for the persistent window, it starts again
// without any.
//
// Each try takes LineAddrBits + 6 cycles. `valid_o` tells when the outputs are final.
module tandem_format_geometry
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic           clk_i,
  input  logic           rst_i,

  // The registers
  input  logic           changed_i,        // a pulse
  input  page_t          nvm_pages_i,
  input  page_t          persistent_pages_i,
  input  wear_settings_t settings_i,
  input  logic           first_version_i,  // of the format, which has no spares

  // What follows from them
  output logic           valid_o,
  output logic           legal_o,   // the format can work with them
  output geometry_t      geometry_o,
  output page_t          frames_o   // the pages that are left for data
);

  localparam int LineAddrBits = Cfg.LineAddrBits;
  localparam int RegionBits   = Cfg.RegionBits;
  localparam bit HasWear      = Cfg.HasWear != 0;
  localparam int PerPageBits  = $clog2(Cfg.PageBytes / Cfg.MediaLineBytes);
  localparam int FrameBits    = LineAddrBits - PerPageBits;
  localparam int SmallBits    = base_bits(Cfg) + 2;  // holds base + 3 R

  typedef logic [LineAddrBits-1:0]             line_t;
  typedef logic [SmallBits-1:0]                small_t;
  typedef logic [base_bits(Cfg)-1:0]           reserved_t;
  typedef logic [index_bits(Cfg.Spares+1)-1:0] count_t;

  logic                       start_q, divided, too_long, cramped, cramped_q;
  logic [2:0]                 finishing_q;
  logic [RegionBits:0]        regions_q;
  logic [RegionBits-1:0]      region_mask_q;
  logic [$bits(interval_t):0] divisor_q;
  logic [LineAddrBits-2:0]    ring_lines;
  logic [LineAddrBits:0]      left_q;
  line_t                      lines, rows_q, coarse, granule_mask_q, data_lines_q, rings_q;
  logic [FrameBits:0]         volatile_q;  // the top bit is the borrow
  small_t                     skipped_q, overhead_q;
  reserved_t                  notes_end_q, last_reserved_q, base_q;
  count_t                     spares_q;

  assign lines    = line_t'(media_line_t'(nvm_pages_i) << PerPageBits);
  assign too_long = media_line_t'(rows_q) > media_line_t'(settings_i.region_lines);
  assign cramped  = finishing_q[2] && spares_q != 0 && (volatile_q[FrameBits] || data_lines_q == 0);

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
    start_q   <= rst_i || changed_i || cramped;
    cramped_q <= !rst_i && !changed_i && (cramped_q || cramped);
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

    spares_q        <= first_version_i || cramped_q || Cfg.Spares == 0 ? '0 :
                       count_t'(settings_i.spares);
    notes_end_q     <= reserved_t'(notes_bytes(spares_t'(spares_q)) >> $clog2(Cfg.MediaLineBytes));
    last_reserved_q <= notes_end_q + reserved_t'(spares_q) - 1'b1;

    base_q         <= (reserved_t'(region_mask_q) | last_reserved_q) + 1'b1;
    skipped_q      <= small_t'(base_q) + small_t'(regions_q);
    overhead_q     <= skipped_q + (small_t'(regions_q) << 1);
    granule_mask_q <= coarse | line_t'(region_mask_q) | (line_t'(MinGranule) - 1'b1);
    left_q         <= {1'b0, lines} - {2'b0, ring_lines} - (LineAddrBits + 1)'(overhead_q);
    data_lines_q   <= left_q[LineAddrBits] ? '0 : line_t'(left_q) & ~granule_mask_q;
    rings_q        <= data_lines_q + line_t'(skipped_q);
    volatile_q     <= {1'b0, FrameBits'(frames_o)} - {1'b0, FrameBits'(persistent_pages_i)};
    legal_o        <= data_lines_q != 0 && !too_long && settings_i.interval != 0 &&
                      int'(settings_i.spares) <= Cfg.Spares &&
                      settings_i.leveling <= (HasWear ? LevelingRandomized : LevelingOff);

    finishing_q <= {finishing_q[1:0], divided};
    if (finishing_q[2]) valid_o <= !cramped;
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
    spares:       spares_t'(spares_q),
    notes_end:    media_line_t'(notes_end_q),
    base:         media_line_t'(base_q),
    rings:        media_line_t'(rings_q),

    volatile_frames: page_t'(FrameBits'(volatile_q))
  };

  logic unused_upper_bits;
  assign unused_upper_bits = ^persistent_pages_i;

endmodule
