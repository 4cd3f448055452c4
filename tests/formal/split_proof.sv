// For every legal burst of up to 16 beats, the segments played beat by beat give exactly the
// addresses that the AXI specification's formulas give, and no segment leaves its media line.
module split_proof
  import tandem_pkg::*;
  import tandem_host_pkg::*;
(
  input logic        clk_i,
  input logic [10:0] addr_i,
  input logic [3:0]  len_i,
  input logic [1:0]  size_i,
  input logic [1:0]  burst_i
);

  // A burst overwrites all of the splitter's state, so one burst from any state stands for all.
  logic rst = 1'b1, valid = 1'b0;
  always_ff @(posedge clk_i) {rst, valid} <= {1'b0, rst};

  logic        legal, ready, segment_valid, segment_ends, first, last, unused_id, unused_recount;
  logic [10:0] segment_addr;
  segment_t      segment;

  assign legal = burst_i == BurstFixed || burst_i == BurstIncr ||
                 (burst_i == BurstWrap && len_i inside {4'd1, 4'd3, 4'd7, 4'd15});

  localparam cfg_t Cfg = '{
    AddrWidth: 11, DataWidth: 64, IdWidth: 1, MediaLineBytes: 64, default: 0
  };

  tandem_host_split #(.Cfg(Cfg)) dut (
    .clk_i, .rst_i(rst), .valid_i(valid && legal), .ready_o(ready), .id_i(1'b0), .addr_i,
    .len_i(8'(len_i)), .size_i(3'(size_i)), .burst_i, .valid_o(segment_valid),
    .ready_i(segment_ends), .id_o(unused_id), .addr_o(segment_addr), .segment_o(segment),
    .first_o(first), .last_o(last), .recount_o(unused_recount)
  );

  // The specification's view of the burst, and the offset of the beat within the present segment.
  logic [10:0] expected_q, window_q, size_q, into_q, actual, next;
  logic [3:0]  left_q;
  logic [1:0]  burst_q;
  logic        opening_q;

  assign actual     = segment_addr + into_q;
  assign segment_ends = line_offset_t'(6'(actual)) + line_offset_t'(segment.size_mask) ==
                        segment.last;
  assign next       = expected_q + size_q;

  always_ff @(posedge clk_i) begin
    if (segment_valid) begin
      into_q    <= segment_ends ? '0 : into_q + size_q;
      left_q    <= left_q - 1'b1;
      opening_q <= opening_q && !segment_ends;
      if (burst_q == BurstIncr) expected_q <= next;
      if (burst_q == BurstWrap) begin
        expected_q <= (next & (window_q - 1'b1)) == 0 ? next - window_q : next;
      end
    end
    if (ready) begin
      expected_q <= addr_i >> size_i << size_i;
      size_q     <= 11'd1 << size_i;
      window_q   <= (11'(len_i) + 1'b1) << size_i;
      {left_q, burst_q, into_q, opening_q} <= {len_i, burst_i, 11'd0, 1'b1};
    end
    if (!rst && segment_valid) begin
      assert (actual == expected_q);
      assert (actual[10:6] == segment_addr[10:6]);
      assert (segment.first == line_offset_t'(6'(segment_addr)));
      assert ((last && segment_ends) == (left_q == 0));
      assert (first == opening_q);
      cover (burst_q == BurstWrap && !first && !last);
    end
  end

endmodule
