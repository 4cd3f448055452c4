// Carries out gap moves, one at a time: reads the line, writes it into the gap, writes the record,
// and only then changes the pointers. Each write is durable and read back before the next step.
//
// Reads of the moving line go on from its old slot. Writes to it are locked out from before the
// read until the pointers change, so both slots hold the same data while the record is written.
//
// The spare stage has seen every error that gets here, and retired that slot if it could.
// - A line that cannot be read has been poisoned, and moves all the same.
// - After any other error in the copy, the gap stays where it is until the next move.
// - A record that fails twice may or may not count, so the same pointers are written to the next
//   ring line. If that fails twice too, it stops, and the lock stays.
//
// After a reset it may be in doubt whether this move has been made before. If the two slots differ,
// either may be the older, and the line is poisoned.
module tandem_level_move
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter int LineAddrBits = 18,
  parameter int RegionBits   = 2
) (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  geometry_t               geometry_i,

  // The moves
  input  logic                    start_i,   // only while idle, with the ledger's fetch
  input  logic                    doubt_i,   // with it
  input  logic [RegionBits-1:0]   region_i,  // from the next cycle until it is idle again
  output logic                    idle_o,
  output logic                    stopped_o,

  // The ledger
  output logic                    fetch_o,
  output logic                    advance_o,
  output logic                    in_place_o,  // to a record with the same pointers
  output logic                    settle_o,
  output logic                    store_o,
  input  logic [LineAddrBits-1:0] old_gap_i,
  input  gap_record_t             record_i,
  input  logic [LineAddrBits-1:0] head_i,

  // The line that writes must keep off
  output logic                    locked_o,
  output logic [LineAddrBits-1:0] place_o,

  // The spare stage
  output logic                    reading_o,    // that line
  output logic                    condemned_o,  // it is to be poisoned
  input  logic                    poisoned_i,   // it has been, while `reading_o`

  // The format's transfer unit and codec
  output transfer_t               transfer_o,
  output pass_t                   pass_o,
  input  logic                    busy_i,  // or the spare stage
  input  logic                    error_i,
  output logic                    forget_error_o
);

  typedef logic [LineAddrBits-1:0] line_t;

  // From Read on, each step begins when the one before it has ended.
  typedef enum logic [4:0] {
    Idle, Fetch, Advance, Settle, Aim, Lock,
    Read, ReadGap, Compare, Weigh, Condemn,
    Copy, CheckCopy, Record, CheckRecord, Store, Emit, Stopped
  } state_e;

  state_e                state_q;
  line_t                 size, gap, region, slot_q;
  logic [LineAddrBits:0] difference_q;
  logic [1:0]            failures_q;  // of the record
  logic                  doubt_q, step, fails, at_gap, at_ring, unrecorded;

  assign size    = line_t'(geometry_i.data_lines);
  assign gap     = line_t'(record_i.gap);
  assign region  = line_t'(region_i);
  assign step    = !busy_i;
  assign fails   = state_q == Copy ? (error_i || condemned_o) && !poisoned_i : error_i;
  assign at_gap  = state_q inside {ReadGap, Copy, CheckCopy};
  assign at_ring = state_q inside {Record, CheckRecord};

  assign idle_o     = state_q == Idle;
  assign stopped_o  = state_q == Stopped;
  assign fetch_o    = state_q == Fetch;
  assign advance_o  = state_q == Advance;
  assign in_place_o = failures_q[1];
  assign settle_o   = state_q == Settle;
  assign store_o    = step && (unrecorded ? failures_q == 1 : state_q == Store);

  assign unrecorded     = state_q inside {CheckRecord, Store} && error_i;
  assign forget_error_o = step && !(state_q inside {Idle, ReadGap, Compare});
  assign pass_o         = '{
    op: step && state_q inside {Copy, Emit} ? PassEmit : PassNone, default: '0
  };

  always_comb begin
    transfer_o       = '0;
    transfer_o.whole = !at_ring;
    transfer_o.aside = state_q == ReadGap;
    transfer_o.line  = at_ring ? media_line_t'(head_i) : media_line_t'(slot_q);
    if (step) begin
      transfer_o.read    = state_q inside {Read, ReadGap, Condemn} ||
                           (state_q inside {CheckCopy, CheckRecord} && !fails);
      transfer_o.write   = state_q inside {Copy, Record} && !fails;
      transfer_o.compare = state_q == Compare;
    end
  end

  always_ff @(posedge clk_i) begin
    // The line leaves the slot that becomes the gap, and ends up just above it, or in slot 0.
    slot_q       <= line_t'(geometry_i.base) + ((at_gap ? old_gap_i : gap) | region);
    difference_q <= {1'b0, gap == size ? '0 : gap} - {1'b0, line_t'(record_i.start)};

    unique case (state_q)
      Idle: if (start_i) begin
        {doubt_q, failures_q} <= {doubt_i, 2'b0};
        state_q               <= Advance;
      end
      Fetch:   state_q <= Advance;
      Advance: state_q <= Settle;
      Settle:  state_q <= in_place_o ? Emit : Aim;
      Aim:     state_q <= Lock;
      Lock: begin
        place_o   <= (line_t'(difference_q) + (difference_q[LineAddrBits] ? size : '0)) | region;
        locked_o  <= 1'b1;
        reading_o <= 1'b1;
        state_q   <= Read;
      end

      Read:    if (step) state_q <= doubt_q ? ReadGap : Copy;
      ReadGap: if (step) state_q <= Compare;
      Compare: if (step) state_q <= Weigh;
      Weigh:   if (step) {condemned_o, state_q} <= {error_i, Condemn};
      Condemn: if (step) state_q <= Copy;

      Copy, CheckCopy, Record: if (step) begin
        {reading_o, condemned_o} <= '0;
        locked_o                 <= !fails;
        state_q                  <= fails ? Idle : state_e'(state_q + 1'b1);
      end
      CheckRecord: if (step) state_q <= Store;
      Store:       if (step) {locked_o, state_q} <= {fails, Idle};
      Emit:        if (step) state_q <= Record;
      default:     state_q <= Stopped;
    endcase

    if (step && unrecorded) begin
      failures_q <= failures_q + 1'b1;
      state_q    <= !failures_q[0] ? Record : failures_q[1] ? Stopped : Fetch;
    end

    if (rst_i) begin
      state_q                            <= Idle;
      {locked_o, reading_o, condemned_o} <= '0;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{geometry_i, record_i};

endmodule
