// The permutation is one-to-one: under any keys and any legal geometry, two different lines of the
// data get two different places in the data. The early region is the place's.
module scramble_proof
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter int Bits = 9
) (
  input logic            clk_i,
  input keys_t           keys_i,
  input logic            randomized_i,
  input logic [Bits-1:0] size_i,
  input logic [Bits-1:0] region_mask_i,
  input logic [Bits-1:0] granule_mask_i,
  input logic [Bits-1:0] a_i,
  input logic [Bits-1:0] b_i
);

  // The inputs are taken in the first cycle. Keys and geometry stay; the lines are new each cycle.
  logic [5:0] age_q = '0;
  always_ff @(posedge clk_i) age_q <= {age_q[4:0], 1'b1};

  keys_t           keys_q;
  logic            randomized_q;
  logic [Bits-1:0] size_q, region_mask_q, granule_mask_q;
  geometry_t       geometry;

  always_ff @(posedge clk_i) begin
    if (!age_q[0]) begin
      {keys_q, randomized_q, size_q}  <= {keys_i, randomized_i, size_i};
      {region_mask_q, granule_mask_q} <= {region_mask_i, granule_mask_i};
    end
  end

  assign geometry = '{
    randomized: randomized_q, data_lines: media_line_t'(size_q),
    region_mask: media_line_t'(region_mask_q), granule_mask: media_line_t'(granule_mask_q),
    default: '0
  };

  // What tandem_format_geometry gives.
  logic legal;
  assign legal = (region_mask_q & (region_mask_q + 1'b1)) == 0 &&
                 (granule_mask_q & (granule_mask_q + 1'b1)) == 0 &&
                 granule_mask_q >= region_mask_q && int'(granule_mask_q) >= MinGranule - 1 &&
                 (size_q & granule_mask_q) == 0;

  logic [Bits-1:0] region_a, unused_region_b, place_a, place_b;
  logic [3:0]      unused_steps;

  tandem_level_scramble #(.LineAddrBits(Bits)) dut_a (
    .clk_i, .geometry_i(geometry), .keys_i(keys_q), .busy_i(1'b1), .line_i(a_i),
    .region_o(region_a), .place_o(place_a), .invert_i(1'b0), .step_o(unused_steps[0]),
    .inverted_o(unused_steps[1])
  );
  tandem_level_scramble #(.LineAddrBits(Bits)) dut_b (
    .clk_i, .geometry_i(geometry), .keys_i(keys_q), .busy_i(1'b1), .line_i(b_i),
    .region_o(unused_region_b), .place_o(place_b), .invert_i(1'b0), .step_o(unused_steps[2]),
    .inverted_o(unused_steps[3])
  );

  logic [2:0]           asked_q, moved_q;
  logic [1:0][Bits-1:0] regions_q;

  always_ff @(posedge clk_i) begin
    asked_q   <= {asked_q[1:0], a_i < size_q && b_i < size_q && a_i != b_i};
    moved_q   <= {moved_q[1:0], a_i == 0};
    regions_q <= {regions_q[0], region_a};
    if (age_q == '1 && legal && asked_q[2]) begin
      assert (place_a != place_b);
      assert (place_a < size_q);
      assert ((place_a & region_mask_q) == regions_q[1]);
      cover (moved_q[2] && place_a > granule_mask_q && (size_q & (size_q - 1'b1)) != 0);
    end
  end

endmodule
