// Sums up the words that start-up reads: are they those of a blank device? The probe's byte counts
// as blank while it holds the probe's value, so a power cut in the probe leaves a device blank.
//
// Latency: two cycles. Throughput: one word a cycle.
module tandem_format_contents
  import tandem_format_pkg::*;
#(
  parameter int DataWidth = 128
) (
  input  logic                 clk_i,
  input  logic                 clear_i,  // begin anew; no word is on its way then

  // The words
  input  logic                 valid_i,
  input  logic [DataWidth-1:0] word_i,
  input  logic                 at_probe_i,  // the word's first byte is the probe's

  output contents_t            contents_o   // of all words since `clear_i`
);

  localparam int WordBytes = DataWidth / 8;

  logic [WordBytes-1:0] zeros_q, ones_q;
  logic                 valid_q, probe, probe_q;

  assign probe = at_probe_i && word_i[7:0] == ProbeValue;

  always_ff @(posedge clk_i) begin
    valid_q <= valid_i;
    if (valid_i) begin
      probe_q <= probe;
      for (int b = 0; b < WordBytes; b++) begin
        zeros_q[b] <= word_i[8*b+:8] == '0 || (b == 0 && probe);
        ones_q[b]  <= word_i[8*b+:8] == '1 || (b == 0 && probe);
      end
    end

    if (valid_q) begin
      if (zeros_q != '1) contents_o.zeros <= 1'b0;
      if (ones_q != '1) contents_o.ones <= 1'b0;
      if ((zeros_q | ones_q) != '1) contents_o.half_wiped <= 1'b0;
      if (probe_q) contents_o.probe <= 1'b1;
    end
    if (clear_i) contents_o <= '{probe: 1'b0, default: 1'b1};
  end

endmodule
