// Start-up's walks over the device: it reads the ends to see whether they are blank, checks that
// the device answers, and overwrites it with zeros. It never touches the two superblocks.
//
// A job may start while `idle_o` is high. It is over once that is high again and `busy_i` is low,
// and it ends early on a media error, except that SweepPowers passes over bad lines. The head goes
// by blocks, and is read one at a time, so that the probe's block is known when it arrives.
module tandem_format_sweep
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  media_line_t lines_i,  // of the device
  input  media_line_t notes_end_i,

  // The jobs
  input  sweep_e      job_i,    // for one cycle
  output logic        idle_o,
  output media_line_t wiped_o,  // the lines that the wipe has reached; stays when it ends

  // What is read
  output logic        at_probe_o,  // the read in flight begins with the probe's byte
  input  contents_t   contents_i,  // of this job's reads

  // The transfer unit
  output transfer_t   transfer_o,
  input  logic        ready_i,  // for another transfer
  input  logic        busy_i,   // a transfer has not been answered
  input  logic        error_i,
  output logic        forget_error_o
);

  localparam int LineBlockBits = $clog2(Cfg.MediaLineBytes / BlockBytes);
  localparam int HeadBlocks    = HeadBytes / BlockBytes;
  localparam int ProbeBlock    = ProbeAt / BlockBytes;
  localparam int EndLines      = EndBytes / Cfg.MediaLineBytes;

  typedef logic [Cfg.LineAddrBits:0]               line_t;   // a walk may step past the last line
  typedef logic [Cfg.LineAddrBits+LineBlockBits:0] block_t;
  typedef enum logic [2:0] {Idle, Aim, Issue, Settle, Mark, Fetch, Restore} state_e;

  state_e state_q;
  sweep_e job_q;
  block_t block_q, step;
  line_t  line, lines, last_end_q;
  logic   in_head_q, has_middle_q, reads, finished, in_middle, at_superblock, issue;

  assign line  = line_t'(block_q >> LineBlockBits);
  assign lines = line_t'(lines_i);
  assign reads = job_q inside {SweepHead, SweepEnds};
  assign step  = job_q == SweepPowers ? block_q : in_head_q ? 1 : 1 << LineBlockBits;

  assign at_superblock = block_q == block_t'(HeadBlocks) >> 1;
  assign in_middle     = job_q == SweepEnds && has_middle_q && line == line_t'(EndLines);
  assign finished      = line >= lines || (job_q == SweepHead && block_q == block_t'(HeadBlocks)) ||
                         (job_q == SweepEnds && !contents_i.zeros && !contents_i.ones) ||
                         (job_q == SweepNotes && line == line_t'(notes_end_i));

  assign idle_o = state_q == Idle;
  assign issue  = state_q == Issue && (in_head_q && reads ? !busy_i : ready_i);

  assign forget_error_o = job_q == SweepPowers && !idle_o;

  // The probe's byte is restored from its neighbours, which a device that answers has just shown.
  always_comb begin
    transfer_o       = '0;
    transfer_o.line  = media_line_t'(line);
    transfer_o.block = line_block_t'(block_q) & line_block_t'(2 ** LineBlockBits - 1);
    transfer_o.whole = !in_head_q;
    unique case (state_q)
      Issue: {transfer_o.read, transfer_o.write} = {issue && reads, issue && !reads};
      Mark:  {transfer_o.write, transfer_o.value} = {1'b1, ProbeValue};
      Fetch: transfer_o.read = !busy_i;
      Restore: begin
        transfer_o.write = !busy_i && contents_i.probe;
        transfer_o.value = {8{contents_i.ones}};
      end
      default: ;
    endcase
    transfer_o.payload = job_q == SweepProbe ? PayloadByte : PayloadZeros;
  end

  always_ff @(posedge clk_i) begin
    last_end_q   <= lines - line_t'(EndLines);
    has_middle_q <= lines > line_t'(2 * EndLines);
    if (transfer_o.read) at_probe_o <= block_q == block_t'(ProbeBlock);

    unique case (state_q)
      Idle: if (job_i != SweepNone) begin
        job_q     <= job_i;
        block_q   <= job_i inside {SweepPeek, SweepProbe} ? block_t'(ProbeBlock) :
                     job_i == SweepPowers ? block_t'(HeadBlocks) : job_i == SweepRest ? block_q : 1;
        in_head_q <= 1'b1;
        state_q   <= job_i == SweepProbe ? Mark : job_i == SweepPeek ? Fetch : Aim;
      end
      Aim: begin
        if (job_q == SweepRest) wiped_o <= media_line_t'(line);
        if (job_q == SweepPowers) wiped_o <= '0;
        in_head_q <= block_q < block_t'(HeadBlocks);
        if (finished) state_q <= job_q == SweepPowers ? Settle : Idle;
        else if (at_superblock) block_q <= block_q + 1'b1;
        else if (in_middle) block_q <= block_t'(last_end_q) << LineBlockBits;
        else state_q <= Issue;
      end
      Issue: if (issue) begin
        block_q <= block_q + step;
        state_q <= Aim;
      end
      Settle:  if (!busy_i) state_q <= Idle;
      Mark:    state_q <= Fetch;
      Fetch:   if (!busy_i) state_q <= job_q == SweepPeek ? Idle : Restore;
      Restore: if (!busy_i) state_q <= Idle;
      default: state_q <= Idle;
    endcase

    if (rst_i || (error_i && !forget_error_o)) state_q <= Idle;
    if (rst_i) {wiped_o, at_probe_o} <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^{lines_i, notes_end_i, contents_i};

endmodule
