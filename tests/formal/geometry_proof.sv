// Whatever the registers hold, a geometry that is called legal is one that scramble_proof and
// rotate_proof cover, and its parts lie in their order within the device, with a ring line for
// every region. It is ready within 40 cycles.
module geometry_proof
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
(
  input logic       clk_i,
  input logic [7:0] pages_i,
  input logic [7:0] persistent_i,
  input logic [3:0] interval_i,
  input logic [9:0] region_lines_i,
  input logic [2:0] spares_i,
  input logic       first_version_i
);

  localparam cfg_t Cfg = '{
    PageBytes: 4096, MediaLineBytes: 1024, LineAddrBits: 10, RegionBits: 3, HasWear: 1, Spares: 4,
    default: '0
  };

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  // The registers are written in the first cycle.
  wear_settings_t settings_q;
  logic [7:0]     pages_q, persistent_q;
  logic           first_version_q, valid, legal;
  geometry_t      g;
  page_t          frames;

  tandem_format_geometry #(.Cfg(Cfg)) dut (
    .clk_i, .rst_i(rst), .changed_i(1'b0), .nvm_pages_i(page_t'(pages_q)),
    .persistent_pages_i(page_t'(persistent_q)), .settings_i(settings_q),
    .first_version_i(first_version_q), .valid_o(valid), .legal_o(legal), .geometry_o(g),
    .frames_o(frames)
  );

  always_ff @(posedge clk_i) begin
    if (rst) begin
      {pages_q, persistent_q, first_version_q} <= {pages_i, persistent_i, first_version_i};
      settings_q <= '{
        interval: interval_t'(interval_i), region_lines: 24'(region_lines_i),
        spares: spares_t'(spares_i), leveling: LevelingRandomized
      };
    end else if (valid && legal) begin
      assert (g.regions == g.region_mask + 1 && (g.regions & g.region_mask) == 0);
      assert ((g.granule_mask & (g.granule_mask + 1)) == 0);
      assert (g.granule_mask >= g.region_mask && g.granule_mask >= media_line_t'(MinGranule) - 1);
      assert (g.data_lines != 0 && (g.data_lines & g.granule_mask) == 0);
      assert ((g.base & g.region_mask) == 0 && g.base >= g.notes_end + media_line_t'(g.spares));
      assert (g.rings == g.base + g.data_lines + g.regions && g.rings + g.regions <= g.lines);
      cover (g.regions == 8 && g.spares == 4);
      cover (settings_q.spares != 0 && !first_version_q && g.spares == 0);
    end
  end

  deadline #(.Cycles(40)) u_deadline (.clk_i, .waiting_i(!rst && !valid), .excused_i(1'b0));

  logic unused_fields;
  assign unused_fields = ^{g, frames};

endmodule
