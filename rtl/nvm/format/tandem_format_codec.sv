// Writes, checks and loads superblocks, gap records and notes, a byte a cycle, with their CRCs.
//
// A pass covers a whole block, except that records are read one copy at a time. `busy_o` is high
// from the cycle after its start; when that falls, `finding_o` describes what was read.
module tandem_format_codec
  import tandem_pkg::*;
  import tandem_format_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_i,

  // The passes
  input  pass_t        pass_i,
  output logic         busy_o,
  output finding_t     finding_o,

  // What a block should hold, and the bytes that a load found
  input  superblock_t  superblock_i,
  input  gap_record_t  record_i,
  input  gap_record_t  note_i,
  output load_t        load_o,

  // The transfer unit's buffers: the line that was read, and the block to write
  output logic         aside_o,  // a note's
  output logic         read_byte_o,
  output block_index_t read_index_o,
  input  logic [7:0]   byte_i,
  output logic         write_byte_o,
  output block_index_t write_index_o,
  output logic [7:0]   byte_o
);

  function automatic logic [31:0] crc32(logic [31:0] crc, logic [7:0] value);
    crc32 = crc ^ 32'(value);
    for (int b = 0; b < 8; b++) crc32 = (crc32 >> 1) ^ (crc32[0] ? 32'hEDB8_8320 : '0);
  endfunction

  // Stage 0 reads the buffer, stage 1 picks the two bytes, and stage 2 uses them.
  pass_op_e     op_q;
  logic         superblock_q, writes, last;
  logic [2:0]   valid_q;
  block_index_t indexes_q[3], at;

  logic [BlockBytes-1:0][7:0]   superblock;
  logic [BlockBytes/2-1:0][7:0] record;

  assign superblock = {32'b0, superblock_i};
  assign record     = {32'b0, aside_o ? note_i : record_i};

  assign writes       = op_q inside {PassEmit, PassUnmarked, PassErase};
  assign last         = &indexes_q[0][4:0] && (indexes_q[0][5] || !(superblock_q || writes));
  assign read_byte_o  = valid_q[0] && op_q inside {PassCheck, PassLoad, PassErase};
  assign read_index_o = indexes_q[0];
  assign at           = {indexes_q[1][5] && superblock_q, indexes_q[1][4:0]};

  logic [7:0]  found_q, own_q, expected;
  logic        lead_q, version_q, key_q, tail_q, differs, formats;
  logic [31:0] crc_q;

  assign expected = tail_q ? ~crc_q[7:0] : own_q;
  assign differs  = found_q != expected;
  // A format could have put this byte here. Its keys, and so its CRC, could have been any.
  assign formats       = !differs || key_q || tail_q || (lead_q && found_q == '0);
  assign write_byte_o  = valid_q[2] && writes;
  assign write_index_o = indexes_q[2];
  assign byte_o        = lead_q && op_q != PassEmit ? '0 : op_q == PassErase ? found_q : expected;
  assign load_o        = '{
    keys:   valid_q[2] && op_q == PassLoad && key_q,
    record: valid_q[2] && op_q == PassLoad && !superblock_q && !aside_o,
    note:   valid_q[2] && op_q == PassLoad && aside_o,
    index:  indexes_q[2],
    value:  found_q
  };

  always_ff @(posedge clk_i) begin
    valid_q   <= {valid_q[1:0], valid_q[0] && !last};
    indexes_q <= '{indexes_q[0] + 6'(valid_q[0]), indexes_q[0], indexes_q[1]};
    if (!valid_q[1]) busy_o <= valid_q[0];

    if (valid_q[1]) begin
      found_q   <= byte_i;
      own_q     <= superblock_q ? superblock[at] : record[at[4:0]];
      lead_q    <= int'(at) < VersionAt;
      version_q <= superblock_q && int'(at) inside {[VersionAt : VersionAt + 1]};
      key_q     <= int'(at) inside {[KeysAt : KeysAt + $bits(keys_t) / 8 - 1]};
      tail_q    <= &at[4:2] && (at[5] || !superblock_q);
    end

    // Feeding a CRC its own low byte shifts it down, and so brings out the next.
    if (valid_q[2]) begin
      crc_q <= crc32(crc_q, tail_q ? crc_q[7:0] :
                            writes || (lead_q && superblock_q) ? own_q : found_q);
      if (!formats) begin
        if (lead_q) finding_o.lead_torn <= 1'b0;
        if (found_q != '0) finding_o.on_zeros <= 1'b0;
        if (found_q != '1) finding_o.on_ones <= 1'b0;
      end
      if (differs && !load_o.keys) begin
        if (lead_q) {finding_o.lead_same, finding_o.lead_greater} <= {1'b0, found_q > own_q};
        else if (version_q) finding_o.version_same <= 1'b0;
        else if (tail_q) finding_o.sealed <= 1'b0;
        else finding_o.rest_same <= 1'b0;
      end
    end
    if (valid_q[1] && at == 0) crc_q <= '1;

    if (pass_i.op != PassNone) begin
      op_q         <= pass_i.op;
      superblock_q <= pass_i.superblock;
      aside_o      <= pass_i.note;
      indexes_q[0] <= {pass_i.second, 5'b0};
      valid_q[0]   <= 1'b1;
      busy_o       <= 1'b1;
      finding_o    <= '{lead_greater: 1'b0, default: 1'b1};
    end
    if (rst_i) {valid_q, busy_o} <= '0;
  end

endmodule
