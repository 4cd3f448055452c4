// Walks the rings of gap records: fills them for a format, or finds each region's newest record.
//
// From a ring's first line on, records get newer up to the newest, and all after it are older. So
// the search tries steps of falling powers of two, and takes each that leads to a newer record.
// Any line may be torn, lost or stuck with an old record, so the next one stands in for a line that
// is not newer, and a third for two that hold no record.
//
// A flaw in the newest record's line, or in the one after it, is mended by a gap move, which writes
// a sound record there. That happens in a second search, once nothing has been refused. If the line
// after holds no record, it may have held the newest, and the move is told of that doubt. The same
// then goes for the next line, which is read first, since the move may write its record there.
module tandem_format_rings
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  geometry_t                   geometry_i,

  // The jobs, each a pulse
  input  logic                        fill_i,
  input  logic                        search_i,
  input  logic                        mend_i,     // with `search_i`: it is the second
  output logic                        idle_o,
  output logic                        damaged_o,  // the last search's result

  // The leveler's ledger
  output logic [Cfg.RegionBits-1:0]   region_o,
  output logic                        clear_o,
  output logic [Cfg.LineAddrBits-1:0] line_o,  // where the record being loaded is from
  input  logic [Cfg.LineAddrBits-1:0] head_i,  // where its record in hand is from
  output logic                        store_o,

  // Its gap move
  output logic                        move_o,
  output logic                        doubt_o,

  // The transfer unit and the codec
  output transfer_t                   transfer_o,
  input  logic                        ready_i,
  output pass_t                       pass_o,
  input  finding_t                    finding_i,
  input  logic                        busy_i,  // or the move, or the spare stage
  input  logic                        error_i,
  output logic                        forget_error_o
);

  typedef logic [Cfg.LineAddrBits-1:0] line_t;
  typedef enum logic [3:0] {
    Idle, Emit, Emitting, Fill, Filled,
    Begin, Range, Read, Check, Judge, Weigh, Step, Store, Move, Moved, Next
  } state_e;

  state_e                    state_q;
  logic [Cfg.LineAddrBits:0] line_q;
  line_t                     step_q;
  logic                      second_q, sound_q, flawed_q, taken_q;  // of the line in hand
  logic [1:0]                stand_ins_q;                           // of the step
  logic                      any_sound_q;
  logic                      found_q, paired_q, opening_q;          // of the ring
  logic                      searched_q, beyond_q, further_q, again_q, to_mend_q, mending_q;
  logic                      go, in_ring, newer, stand_in, flawed;

  assign go       = !busy_i && !error_i;
  assign in_ring  = line_q < {1'b0, line_t'(geometry_i.lines)};
  assign newer    = finding_i.sealed && (finding_i.lead_greater || !found_q);
  assign stand_in = stand_ins_q == 0 ? !taken_q || opening_q : !(sound_q || any_sound_q);
  assign flawed   = geometry_i.leveled && (flawed_q || further_q || !paired_q);

  assign idle_o         = state_q == Idle;
  assign clear_o        = fill_i;
  assign line_o         = line_t'(line_q);
  assign store_o        = state_q == Store;
  assign move_o         = state_q == Move && go;
  assign doubt_o        = !sound_q || (further_q && !again_q);
  assign forget_error_o = state_q == Check && !busy_i;

  always_comb begin
    transfer_o       = '0;
    transfer_o.read  = state_q == Read && go;
    transfer_o.write = state_q == Fill && ready_i;
    transfer_o.line  = media_line_t'(line_o);
  end

  always_comb begin
    pass_o = '{op: PassNone, second: second_q, default: '0};
    if (go && state_q == Emit) pass_o = '{op: PassEmit, default: '0};
    if (go && state_q == Check) pass_o.op = PassCheck;
    if (go && state_q == Judge && newer) pass_o.op = PassLoad;
  end

  line_t                     from, by;
  logic [Cfg.LineAddrBits:0] first, onward;

  assign from   = state_q == Step ? head_i : line_o;
  assign by     = state_q == Fill ? 1 :
                  state_q == Step && !searched_q ? step_q : line_t'(geometry_i.regions);
  assign first  = {1'b0, line_t'(geometry_i.rings) | line_t'(region_o)};
  assign onward = {1'b0, from} + {1'b0, by};

  always_ff @(posedge clk_i) begin
    // A cycle late, but Range comes between any change of the step and its use.
    searched_q <= step_q == 0 || |(step_q & line_t'(geometry_i.region_mask));

    unique case (state_q)
      Idle: begin
        {region_o, mending_q} <= {Cfg.RegionBits'(0), mend_i};
        if (fill_i) state_q <= Emit;
        if (search_i && (to_mend_q || !mend_i)) {damaged_o, to_mend_q, state_q} <= {2'b00, Begin};
      end

      Emit: if (go) begin
        line_q  <= first;
        state_q <= Emitting;
      end
      Emitting: if (go) state_q <= Fill;
      Fill: if (ready_i) begin
        line_q  <= onward;
        state_q <= Filled;
      end
      Filled: state_q <= in_ring ? Fill : Idle;

      Begin: begin
        line_q                                        <= first;
        step_q                                        <= line_t'(1) << (Cfg.LineAddrBits - 1);
        {found_q, beyond_q, stand_ins_q, any_sound_q} <= '0;
        {further_q, again_q}                          <= '0;
        {opening_q, state_q}                          <= {1'b1, Range};
      end
      Range: begin
        {second_q, sound_q, flawed_q, taken_q} <= '0;
        if (beyond_q && !in_ring) line_q <= first;
        damaged_o <= !in_ring && !found_q;
        state_q   <= in_ring || beyond_q ? Read : found_q ? Step : Idle;
      end
      Read: if (go) state_q <= Check;
      Check: if (!busy_i) begin
        if (error_i) flawed_q <= 1'b1;
        state_q <= error_i ? Weigh : Judge;
      end
      Judge: if (go) begin
        if (finding_i.sealed) sound_q <= 1'b1;
        else flawed_q <= 1'b1;
        if (newer) {found_q, taken_q, paired_q} <= 3'b110;
        else if (taken_q) paired_q <= finding_i.sealed && finding_i.lead_same;
        second_q <= 1'b1;
        state_q  <= second_q ? Weigh : Check;
      end
      Weigh: if (go) begin
        line_q      <= onward;
        stand_ins_q <= stand_ins_q + 1'b1;
        any_sound_q <= any_sound_q || sound_q;
        damaged_o   <= stand_in && stand_ins_q[1];
        state_q     <= beyond_q ? Store : !stand_in ? Step : stand_ins_q[1] ? Idle : Range;
        if (beyond_q && !sound_q && !further_q) {further_q, state_q} <= {1'b1, Range};
      end
      Step: begin
        line_q                                <= onward;
        step_q                                <= step_q >> 1;
        {stand_ins_q, any_sound_q, opening_q} <= '0;
        {beyond_q, state_q}                   <= {searched_q, Range};
      end

      Store: begin
        if (flawed) to_mend_q <= 1'b1;
        state_q <= flawed && mending_q ? Move : Next;
      end
      Move: if (go) state_q <= Moved;
      Moved: if (go) begin
        again_q <= 1'b1;
        state_q <= further_q && flawed_q && !again_q ? Move : Next;
      end
      default: if (go) begin
        region_o <= (region_o + 1'b1) & Cfg.RegionBits'(geometry_i.region_mask);
        state_q  <= region_o == Cfg.RegionBits'(geometry_i.region_mask) ? Idle : Begin;
      end
    endcase
    if (rst_i || (error_i && !busy_i && !forget_error_o)) state_q <= Idle;
  end

  logic unused_fields;
  assign unused_fields = ^{geometry_i, finding_i};

endmodule
