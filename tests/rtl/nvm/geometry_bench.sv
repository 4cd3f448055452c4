// The geometry of a build for 256 GiB, with its structs taken apart into pins, for
// geometry_cases.py.
module geometry_bench
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,

  // The registers
  input  logic        changed_i,
  input  page_t       pages_i,
  input  interval_t   interval_i,
  input  logic [23:0] limit_i,
  input  spares_t     spares_i,

  // What follows from them
  output logic        valid_o,
  output logic        legal_o,
  output media_line_t regions_o,
  output media_line_t granule_o,
  output media_line_t base_o,
  output media_line_t data_lines_o,
  output page_t       frames_o
);

  localparam cfg_t Cfg = completed('{
    PageBytes: 4096, MediaLineBytes: 256, NvmBytes: 64'd256 << 30, RegionLines: 1000, Spares: 4096,
    HasWear: 1, default: '0
  });

  geometry_t g;
  logic      unused_fields;

  assign {regions_o, base_o, data_lines_o} = {g.regions, g.base, g.data_lines};
  assign granule_o     = g.granule_mask + 1'b1;
  assign unused_fields = ^g;

  tandem_format_geometry #(.Cfg(Cfg)) dut (
    .clk_i, .rst_i, .changed_i, .nvm_pages_i(pages_i), .persistent_pages_i('0),
    .settings_i('{LevelingRandomized, interval_i, limit_i, spares_i}), .first_version_i(1'b0),
    .valid_o, .legal_o, .geometry_o(g), .frames_o
  );

endmodule
