// Start-up of the NVM: recovers it, formats it or refuses it, in the order that docs/nvm-format.md
// gives. It looks after the superblocks and the keys, and leaves the rings to tandem_wear_rings.
//
// `format_i` is obeyed before the start and after a refusal, and ignored at any other time.
module tandem_wear_mount
  import tandem_pkg::*;
  import tandem_wear_pkg::*;
#(
  parameter int PageBytes      = 4096,
  parameter int MediaLineBytes = 256,
  parameter int AutoFormat     = 1  // 0: never; 1: if it is blank; 2: always
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  geometry_t   geometry_i,
  input  page_t       persistent_pages_i,
  input  logic [63:0] seed_i,

  input  logic        start_i,
  input  logic        format_i,
  output logic        idle_o,
  output logic        mounted_o,
  output logic        formatted_o,  // since the reset
  output fault_e      refusal_o,
  output keys_t       keys_o,

  output logic        fill_o,
  output logic        search_o,
  input  logic        rings_damaged_i,

  output superblock_t superblock_o,
  input  load_t       load_i,
  output transfer_t   transfer_o,
  output pass_t       pass_o,
  input  finding_t    finding_i,
  input  logic        busy_i,  // the rings included
  input  logic        error_i,
  output logic        forget_error_o
);

  localparam int SecondLine = HeadBytes / 2 / MediaLineBytes;

  typedef enum logic [3:0] {
    Idle, Format, Read, Check, Judge, Decide, Searched, Emit, Write, Fill, Finish, Mounted, Refused
  } state_e;

  // Why the superblocks are being visited. The middle three are the steps of a format.
  typedef enum logic [2:0] {Recover, Erase, Draft, Seal, Renew} phase_e;

  state_e     state_q;
  phase_e     phase_q;
  logic       ordered_q, copy_q, marked_q, unread_q, silent_q, go, unread, valid;
  logic [1:0] good_q;

  // One superblock that cannot be read counts as damaged, and does not stand in a format's way.
  assign go     = !busy_i && !error_i;
  assign unread = !busy_i && error_i && (state_q == Check || (state_q == Emit && phase_q == Erase));
  assign valid  = finding_i.lead_same && finding_i.sealed && !unread_q;

  assign mounted_o      = state_q == Mounted;
  assign forget_error_o = state_q == Refused || unread;
  assign idle_o         = state_q inside {Idle, Mounted, Refused};
  assign fill_o         = state_q == Fill && go;
  assign search_o       = state_q == Decide && good_q != '0;

  assign superblock_o = '{
    magic:            Magic,
    version:          FormatVersion,
    line_bits:        8'($clog2(MediaLineBytes)),
    page_bits:        8'($clog2(PageBytes)),
    leveling:         16'({geometry_i.randomized, geometry_i.leveled && !geometry_i.randomized}),
    interval:         geometry_i.interval,
    lines:            64'(geometry_i.lines),
    data_lines:       64'(geometry_i.data_lines),
    regions:          32'(geometry_i.regions),
    granule:          32'({geometry_i.granule_mask, 1'b1}) & ~32'(geometry_i.granule_mask),
    persistent_pages: 32'(persistent_pages_i),
    keys:             keys_o,
    zeros:            '0
  };

  assign transfer_o = '{
    read:  state_q == Read && go,
    write: state_q == Write && go,
    whole: 1'b0,
    line:  copy_q ? media_line_t'(SecondLine) : '0
  };

  // The keys come from the first good copy, unless they have just been written.
  always_comb begin
    pass_o = '{op: PassNone, superblock: 1'b1, second: 1'b0};
    if (go && state_q == Check) pass_o.op = good_q[0] || formatted_o ? PassCheck : PassLoad;
    if (go && state_q == Emit) begin
      pass_o.op = phase_q == Erase ? PassErase : phase_q == Draft ? PassUnmarked : PassEmit;
    end
  end

  fault_e refusal;
  always_comb begin
    refusal = FaultNone;
    if (go && state_q == Judge && valid) begin
      if (!finding_i.version_same) refusal = FaultNewer;
      else if (!finding_i.rest_same) refusal = FaultMismatch;
    end
    if (state_q == Decide && good_q == '0) begin
      if (marked_q) refusal = silent_q ? FaultMedium : FaultDamaged;
      else if (AutoFormat == 0 || formatted_o) refusal = FaultBlank;
    end
    if (go && state_q == Searched && rings_damaged_i) refusal = FaultDamaged;
    // Whatever is wrong after a format, the medium did not keep what was written.
    if (formatted_o && refusal != FaultNone) refusal = FaultMedium;
    if (error_i && !busy_i && !unread && !idle_o) refusal = FaultMedium;
  end

  always_ff @(posedge clk_i) begin
    for (int b = 0; b < $bits(keys_t) / 8; b++) begin
      if (load_i.keys && 3'(load_i.index) == 3'(KeysAt + b)) begin
        keys_o[b/2][8*(b%2)+:8] <= load_i.value;
      end
    end

    if (state_q == Read || unread) unread_q <= unread;

    unique case (state_q)
      Idle: begin
        if (format_i) ordered_q <= 1'b1;
        if (start_i) state_q <= ordered_q || format_i || AutoFormat == 2 ? Format : Read;
      end
      Format: begin
        keys_o                     <= seed_i[47:0] ^ {3{seed_i[63:48]}};
        {copy_q, marked_q, good_q} <= '0;
        formatted_o                <= 1'b1;
        phase_q                    <= Erase;
        state_q                    <= Read;
      end
      Read:  if (go) state_q <= phase_q == Erase ? Emit : Check;
      Check: if (go) state_q <= Judge;
      Judge: if (go) begin
        good_q[copy_q] <= valid;
        marked_q       <= marked_q || finding_i.lead_same || unread_q;
        silent_q       <= unread_q && (silent_q || !copy_q);
        copy_q         <= !copy_q;
        state_q        <= copy_q ? Decide : Read;
      end
      Decide: state_q <= search_o ? Searched : Format;
      Searched: if (go) begin
        copy_q  <= good_q[0];
        phase_q <= Renew;
        state_q <= good_q == '1 ? Mounted : Emit;
      end
      Emit: if (go) state_q <= Write;
      Write: if (go) begin
        copy_q <= !copy_q;
        unique case (phase_q)
          Erase:   {phase_q, state_q} <= copy_q ? {Draft, Emit} : {Erase, Read};
          Draft:   if (copy_q) {phase_q, state_q} <= {Seal, Fill};
          Seal:    if (copy_q) {phase_q, state_q} <= {Recover, Read};
          default: state_q <= Finish;
        endcase
      end
      Fill:   if (go) state_q <= Emit;
      Finish: if (go) state_q <= Mounted;
      Refused: if (format_i) begin
        refusal_o <= FaultNone;
        state_q   <= Format;
      end
      default: ;
    endcase

    if (refusal != FaultNone) begin
      refusal_o <= refusal;
      state_q   <= Refused;
    end
    if (rst_i) begin
      {ordered_q, copy_q, marked_q, good_q, formatted_o} <= '0;
      refusal_o <= FaultNone;
      phase_q   <= Recover;
      state_q   <= Idle;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{geometry_i, finding_i, load_i};

endmodule
