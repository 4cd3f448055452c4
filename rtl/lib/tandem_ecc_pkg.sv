// Two linear codes for words of up to 64 bits. A shorter word is padded with zeros, which cost no
// logic. A syndrome is the stored check bits XOR those of the stored data.
package tandem_ecc_pkg;

  typedef logic [63:0]     ecc_data_t;
  typedef logic [6:0]      ecc_check_t;
  typedef ecc_data_t [6:0] code_t;  // for each check bit, the data bits that it covers

  // Data bit n gets as its column the n-th number with between `least` and `most` ones.
  function automatic code_t code_of(int least, int most);
    int n = 0;
    code_of = '0;
    for (int column = 0; column < 2 ** $bits(ecc_check_t); column++) begin
      if ($countones(column) >= least && $countones(column) <= most && n < $bits(ecc_data_t)) begin
        for (int b = 0; b < $bits(ecc_check_t); b++) code_of[b][n] = column[b];
        n++;
      end
    end
  endfunction

  // Detects any one or two wrong bits, with as many check bits as `hamming_bits` says.
  localparam code_t Hamming = code_of(2, 7);

  // For up to 35 bits of data. It corrects one wrong bit, and detects two.
  localparam code_t Hsiao = code_of(3, 3);

  function automatic int hamming_bits(int data_bits);
    hamming_bits = 2;
    while (2 ** hamming_bits - hamming_bits - 1 < data_bits) hamming_bits++;
  endfunction

  function automatic ecc_check_t check_of(code_t code, ecc_data_t data);
    for (int b = 0; b < $bits(ecc_check_t); b++) check_of[b] = ^(data & code[b]);
  endfunction

  // The data bit that a syndrome other than zero blames, if it blames one.
  function automatic ecc_data_t blamed_by(code_t code, ecc_check_t syndrome);
    blamed_by = '1;
    for (int b = 0; b < $bits(ecc_check_t); b++) blamed_by &= syndrome[b] ? code[b] : ~code[b];
  endfunction

endpackage
