// An entry from DRAM with any one bit wrong is corrected, and one with any two is found out. The
// build is the widest. The decoder starts in any state, so a short bound loses nothing.
module entry_proof
  import tandem_pkg::*;
  import tandem_ecc_pkg::*;
  import tandem_translate_pkg::*;
(
  input logic       clk_i,
  input entry_t     entry_i,
  input logic [5:0] places_i[2]  // of the flips; beyond the entry there is none
);

  localparam cfg_t Cfg = '{PageBits: $bits(page_t), default: '0};

  logic [$bits(entry_t)+$bits(ecc_check_t)-1:0] flips;
  entry_t                                       stored, found, entry_q;
  ecc_check_t                                   check;
  logic [1:0]                                   wrong_q;
  logic                                         valid, corrected, ruined, running_q = 1'b0;
  key_t                                         unused_key;

  assign flips           = $bits(flips)'(64'b1 << places_i[0] | 64'b1 << places_i[1]);
  assign {stored, check} = {entry_i, check_of(Hsiao, ecc_data_t'(entry_i))} ^ flips;

  tandem_translate_decode #(.Cfg(Cfg)) dut (
    .clk_i, .rst_i(1'b0), .layout_i('0), .valid_i(1'b1), .key_i('0), .stored_i(stored),
    .check_i(check), .valid_o(valid), .key_o(unused_key), .entry_o(found), .corrected_o(corrected),
    .ruined_o(ruined)
  );

  always_ff @(posedge clk_i) begin
    running_q <= 1'b1;
    entry_q   <= entry_i;
    wrong_q   <= 2'($countones(flips));
    if (running_q) begin
      assert (valid && corrected == (wrong_q == 1) && ruined == (wrong_q == 2));
      assert (ruined || entry_q.state == StateCleared || found == entry_q);
      assert (ruined || entry_q.state != StateCleared || found.state == StateEmpty);
      cover (corrected && entry_q.state == StateInUse);
    end
  end

endmodule
