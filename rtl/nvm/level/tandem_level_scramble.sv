// The keyed permutation of the data's lines: a Feistel network of three rounds, each of which
// changes one part of the line's number by a hash of the other two.
//
// 1. The lowest bits, which choose the region and the bank. A page's lines get the same hash here,
//    so they stay spread evenly over both.
// 2. The bits above the granule. They are added to modulo the size, which need not be a power of
//    two; the hash is scaled to that size so that every place is equally likely.
// 3. The bits between.
//
// To find the line at a place, the rounds are undone one at a time, each in a pass of its own.
//
// Latency: one cycle to `region_o`, three to `place_o`. Throughput: one line a cycle.
module tandem_level_scramble
  import tandem_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter int LineAddrBits = 18
) (
  input  logic                    clk_i,
  input  geometry_t               geometry_i,
  input  keys_t                   keys_i,

  // A lookup
  input  logic                    busy_i,  // a line is in some stage; else a simulator skips them
  input  logic [LineAddrBits-1:0] line_i,
  output logic [LineAddrBits-1:0] region_o,
  output logic [LineAddrBits-1:0] place_o,

  // The inverse is a call. At each `step_o`, the caller puts `place_o` on `line_i`.
  input  logic                    invert_i,
  output logic                    step_o,
  output logic                    inverted_o
);

  localparam logic [63:0] SBox = 64'h2174_8FE3_DA09_B65C;  // that of the PRESENT cipher

  typedef logic [LineAddrBits-1:0] line_t;

  function automatic logic [15:0] substitute(logic [15:0] h);
    for (int at = 0; at < 16; at += 4) substitute[at+:4] = SBox[{h[at+:4], 2'b00}+:4];
  endfunction

  function automatic logic [15:0] hash(logic [15:0] key, line_t line);
    logic [2:0][15:0] parts = 48'(line);
    logic [15:0]      h     = substitute(key ^ parts[0] ^ parts[1] ^ parts[2]);
    return substitute(h ^ {h[10:0], h[15:11]} ^ {h[5:0], h[15:6]});
  endfunction

  function automatic line_t xor_round(logic [15:0] key, line_t line, line_t part);
    return line ^ (line_t'({3{hash(key, line & ~part)}}) & part);
  endfunction

  // Without randomizing, the parts that the rounds change are empty.
  line_t size, granule, low, low_q, middle_q, high_q;

  assign size    = line_t'(geometry_i.data_lines);
  assign granule = line_t'(geometry_i.granule_mask);
  assign low     = line_t'(geometry_i.region_mask) | line_t'(15);

  function automatic line_t scaled(logic [15:0] share, line_t whole);
    return line_t'((LineAddrBits + 16)'(share) * (LineAddrBits + 16)'(whole) >> 16);
  endfunction

  line_t                 first_q, second_q, offset_q, added;
  logic [LineAddrBits:0] lowered_q, wrapped;

  assign region_o = first_q & line_t'(geometry_i.region_mask);
  assign wrapped  = lowered_q + {1'b0, offset_q};
  assign added    = wrapped[LineAddrBits] ? second_q + offset_q : line_t'(wrapped);

  logic [1:0] pass_q;
  logic [2:0] cycle_q, rounds;
  logic       negate_q;

  assign rounds     = !geometry_i.randomized ? '0 : invert_i ? 3'b100 >> pass_q : '1;
  assign step_o     = cycle_q == 6;
  assign inverted_o = pass_q == 3;

  always_ff @(posedge clk_i) begin
    low_q    <= rounds[0] ? low : '0;
    high_q   <= rounds[1] ? ~granule : '0;
    middle_q <= rounds[2] ? granule & ~low : '0;

    {pass_q, cycle_q} <= invert_i ? {pass_q, cycle_q} + 1'b1 : '0;
    negate_q          <= cycle_q == 3;

    if (busy_i || invert_i) begin
      first_q <= xor_round(keys_i[0], line_i, low_q);

      second_q  <= first_q;
      lowered_q <= {1'b0, first_q} - {1'b0, size};
      offset_q  <= scaled(hash(keys_i[1], first_q & granule), size) & high_q;
      if (negate_q) offset_q <= (size - offset_q) & ~(line_t'(MinGranule) - 1'b1);

      place_o <= xor_round(keys_i[2], added, middle_q);
    end
  end

  logic unused_fields;
  assign unused_fields = ^geometry_i;

endmodule
