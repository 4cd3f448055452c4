// Walks the rings of gap records: fills them for a format, or finds each region's newest record.
//
// From a ring's first line on, records get newer up to the newest, and all after it are older. So
// the search tries steps of falling powers of two, and takes each that leads to a newer record.
// A line without a valid record was torn or is damaged, and the next line stands in for it.
//
// Two things are mended, since one more damaged byte could make either change the newest record:
// that record if it has just one good copy, and a torn one after it, which gives way to record 0.
// This happens in a second search, once the first has found every ring sound.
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
  output logic                        idle_o,
  output logic                        damaged_o,  // the last search's result

  // The leveler's ledger
  output logic [Cfg.RegionBits-1:0]   region_o,
  output logic                        clear_o,
  output logic [Cfg.LineAddrBits-1:0] line_o,  // where the record being loaded is from
  input  logic [Cfg.LineAddrBits-1:0] head_i,  // where its record in hand is from
  output logic                        store_o,

  // The transfer unit and the codec
  output transfer_t                   transfer_o,
  input  logic                        ready_i,
  output pass_t                       pass_o,
  input  finding_t                    finding_i,
  input  logic                        busy_i,
  input  logic                        error_i
);

  typedef logic [Cfg.LineAddrBits-1:0] line_t;
  typedef enum logic [4:0] {
    Idle, Emit, Emitting, Fill, Filled,
    Begin, Range, Read, Check, Judge, Weigh, Step, Renew, Store, Wrap, Wipe, Next
  } state_e;

  state_e                state_q;
  logic [Cfg.LineAddrBits:0] line_q;
  line_t                 step_q;
  logic                  second_q, sound_q, flawed_q, taken_q, skipped_q;  // of the line in hand
  logic                  found_q, paired_q, torn_q;                        // of the ring
  logic                  to_mend_q, mending_q;
  logic                  searched_q;
  logic                  go, in_ring, newer, renew, wipe;

  assign go      = !busy_i && !error_i;
  assign in_ring = line_q < {1'b0, line_t'(geometry_i.lines)};
  assign newer   = finding_i.sealed && (finding_i.lead_greater || !found_q);
  assign renew   = mending_q && !paired_q;
  assign wipe    = mending_q && torn_q;

  assign idle_o  = state_q == Idle;
  assign clear_o = fill_i || (store_o && wipe);
  assign line_o  = line_t'(line_q);
  assign store_o = state_q == Store && go;

  always_comb begin
    transfer_o       = '0;
    transfer_o.read  = state_q == Read && go;
    transfer_o.write = (state_q == Fill && ready_i) || (state_q inside {Renew, Wipe} && go);
    transfer_o.line  = state_q == Renew ? media_line_t'(head_i) : media_line_t'(line_o);
  end

  always_comb begin
    pass_o = '{op: PassNone, superblock: 1'b0, second: second_q};
    if (go) begin
      if (state_q inside {Emit, Wrap} || (state_q == Step && searched_q && renew)) begin
        pass_o = '{op: PassEmit, default: '0};
      end
      if (state_q == Check) pass_o.op = PassCheck;
      if (state_q == Judge && newer) pass_o.op = PassLoad;
    end
  end

  line_t                 from, by;
  logic [Cfg.LineAddrBits:0] first, onward;

  assign from   = state_q inside {Step, Store} ? head_i : line_o;
  assign by     = state_q == Step ? step_q : state_q == Fill ? 1 : line_t'(geometry_i.regions);
  assign first  = {1'b0, line_t'(geometry_i.rings) | line_t'(region_o)};
  assign onward = {1'b0, from} + {1'b0, by};

  always_ff @(posedge clk_i) begin
    // A cycle late, but Range comes between any change of the step and its use.
    searched_q <= step_q == 0 || |(step_q & line_t'(geometry_i.region_mask));

    unique case (state_q)
      Idle: begin
        {region_o, to_mend_q, mending_q} <= '0;
        if (fill_i) state_q <= Emit;
        if (search_i) {damaged_o, state_q} <= {1'b0, Begin};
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
      Filled:   state_q <= in_ring ? Fill : Idle;

      Begin: begin
        line_q               <= first;
        step_q               <= line_t'(1) << (Cfg.LineAddrBits - 1);
        {found_q, skipped_q} <= '0;
        state_q              <= Range;
      end
      Range: begin
        {second_q, sound_q, flawed_q, taken_q} <= '0;
        state_q <= in_ring ? Read : Step;
      end
      Read:  if (go) state_q <= Check;
      Check: if (go) state_q <= Judge;
      Judge: if (go) begin
        if (finding_i.sealed) sound_q <= 1'b1;
        else flawed_q <= 1'b1;
        if (newer) {found_q, taken_q, paired_q} <= 3'b110;
        else if (taken_q) paired_q <= finding_i.sealed && finding_i.lead_same;
        second_q <= 1'b1;
        state_q  <= second_q ? Weigh : Check;
      end
      Weigh: if (go) begin
        // The line after the newest is the last that was not taken, or else the ring's first.
        if (!skipped_q && (!taken_q || step_q[Cfg.LineAddrBits-1])) torn_q <= flawed_q;
        line_q    <= onward;
        skipped_q <= 1'b1;
        damaged_o <= !sound_q && skipped_q;
        state_q   <= sound_q ? Step : skipped_q ? Idle : Range;
      end
      Step: if (go) begin
        line_q    <= onward;
        step_q    <= step_q >> 1;
        skipped_q <= 1'b0;
        state_q   <= !searched_q ? Range : renew ? Renew : Store;
        if (searched_q && (!paired_q || torn_q)) to_mend_q <= 1'b1;
      end
      Renew: if (go) state_q <= Store;
      Store: if (go) begin
        line_q  <= onward;
        state_q <= wipe ? Wrap : Next;
      end
      Wrap: begin
        if (!in_ring) line_q <= first;
        state_q <= Wipe;
      end
      Wipe: if (go) state_q <= Next;
      Next: begin
        region_o <= (region_o + 1'b1) & Cfg.RegionBits'(geometry_i.region_mask);
        state_q  <= Begin;
        if (region_o == Cfg.RegionBits'(geometry_i.region_mask)) begin
          mending_q <= 1'b1;
          if (mending_q || !to_mend_q) state_q <= Idle;
        end
      end
      default: state_q <= Idle;
    endcase
    if (rst_i || (error_i && !busy_i)) state_q <= Idle;
  end

  logic unused_fields;
  assign unused_fields = ^{geometry_i, finding_i};

endmodule
