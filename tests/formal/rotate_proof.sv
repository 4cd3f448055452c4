// Start-Gap's mapping is one-to-one, whatever the geometry and the pointers: two places of a region
// get different slots, both within that region, and neither of them its gap.
module rotate_proof
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter int Bits = 10
) (
  input logic            clk_i,
  input logic [Bits-1:0] size_i,
  input logic [Bits-1:0] regions_i,
  input logic [Bits-1:0] base_i,
  input logic [Bits-1:0] start_i,
  input logic [Bits-1:0] gap_i,
  input logic [Bits-1:0] a_i,
  input logic [Bits-1:0] b_i
);

  typedef logic [Bits-1:0] line_t;

  // Geometry and pointers are taken in the first cycle. The places are new in each.
  logic [3:0]  age_q = '0;
  line_t       size_q, regions_q, base_q, start_q, gap_q, mask;
  geometry_t   geometry;
  gap_record_t record;

  always_ff @(posedge clk_i) begin
    age_q <= {age_q[2:0], 1'b1};
    if (!age_q[0]) begin
      {size_q, regions_q, base_q, start_q, gap_q} <= {size_i, regions_i, base_i, start_i, gap_i};
    end
  end

  assign mask     = regions_q - 1'b1;
  assign record   = '{start: 64'(start_q), gap: 64'(gap_q), default: '0};
  assign geometry = '{
    data_lines: media_line_t'(size_q), regions: media_line_t'(regions_q),
    base: media_line_t'(base_q), default: '0
  };

  line_t      places[2], slots[2];
  logic [1:0] unused_stale;

  assign places = '{a_i, b_i};

  for (genvar n = 0; n < 2; n++) begin : gen_dut
    tandem_level_rotate #(.LineAddrBits(Bits), .RegionBits(1)) dut (
      .clk_i, .geometry_i(geometry), .region_i(1'b0), .place_i(places[n]), .slot_o(slots[n]),
      .stale_o(unused_stale[n]), .store_i(age_q == 1), .store_region_i(1'b0), .record_i(record)
    );

    // For the induction
    always_ff @(posedge clk_i) begin
      assert ((age_q & (age_q + 1'b1)) == 0);
      assert (!age_q[1] || dut.u_pointers.words_q[0] == {start_q, gap_q});
    end
  end

  logic legal;
  assign legal = regions_q != 0 && (regions_q & mask) == 0 &&
                 ((size_q | base_q | start_q | gap_q) & mask) == 0 &&
                 start_q < size_q && gap_q <= size_q &&
                 int'(base_q) + int'(size_q) + int'(regions_q) < 2 ** Bits;

  always_ff @(posedge clk_i) begin
    if (age_q == '1 && legal && a_i < size_q && b_i < size_q) begin
      assert (a_i == b_i || slots[0] != slots[1]);
      assert ((slots[0] & mask) == (a_i & mask));
      assert (slots[0] >= base_q && slots[0] < base_q + size_q + regions_q);
      assert ((slots[0] & ~mask) != base_q + gap_q);
      cover (slots[0] == base_q + size_q && a_i < b_i && slots[1] == base_q && regions_q > 1);
    end
  end

endmodule
