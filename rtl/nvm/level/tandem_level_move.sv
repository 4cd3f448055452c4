// Carries out gap moves, one at a time: reads the line, writes it into the gap, writes the record,
// and only then changes the pointers. Each step waits until the one before it is durable.
//
// Reads of the moving line go on from its old slot. Writes to it are locked out from before the
// read until the pointers change, so both slots hold the same data while the record is written.
// After a media error the move goes no further, and the lock stays.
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
  input  logic                    start_i,    // only while idle, with the ledger's fetch
  input  logic [RegionBits-1:0]   region_i,   // from the next cycle until it is idle again
  output logic                    idle_o,
  output logic                    stopped_o,  // by a media error

  // The ledger
  output logic                    advance_o,
  output logic                    settle_o,
  output logic                    store_o,
  input  logic [LineAddrBits-1:0] old_gap_i,
  input  gap_record_t             record_i,
  input  logic [LineAddrBits-1:0] head_i,

  // The line that writes must keep off
  output logic                    locked_o,
  output logic [LineAddrBits-1:0] place_o,

  // The format's transfer unit and codec
  output transfer_t               transfer_o,
  output pass_t                   pass_o,
  input  logic                    busy_i,
  input  logic                    error_i
);

  typedef logic [LineAddrBits-1:0] line_t;
  typedef enum logic [3:0] {
    Idle, Advance, Settle, Aim, Lock, Read, Copy, Record, Store, Stopped
  } state_e;

  state_e                state_q;
  line_t                 size, gap, region, slot_q;
  logic [LineAddrBits:0] difference_q;
  logic                  go;

  assign size   = line_t'(geometry_i.data_lines);
  assign gap    = line_t'(record_i.gap);
  assign region = line_t'(region_i);
  assign go     = !busy_i && !error_i;

  assign idle_o    = state_q == Idle;
  assign stopped_o = state_q == Stopped;
  assign advance_o = state_q == Advance;
  assign settle_o  = state_q == Settle;
  assign store_o   = state_q == Store && go;

  assign pass_o = '{op: state_q == Copy && go ? PassEmit : PassNone, default: '0};

  always_comb begin
    transfer_o       = '0;
    transfer_o.read  = state_q == Read && go;
    transfer_o.write = state_q inside {Copy, Record} && go;
    transfer_o.whole = state_q != Record;
    transfer_o.line  = state_q == Record ? media_line_t'(head_i) : media_line_t'(slot_q);
  end

  always_ff @(posedge clk_i) begin
    // The line leaves the slot that becomes the gap, and ends up just above it, or in slot 0.
    slot_q       <= line_t'(geometry_i.base) + ((state_q == Copy ? old_gap_i : gap) | region);
    difference_q <= {1'b0, gap == size ? '0 : gap} - {1'b0, line_t'(record_i.start)};

    unique case (state_q)
      Idle:    if (start_i) state_q <= Advance;
      Advance: state_q <= Settle;
      Settle:  state_q <= Aim;
      Aim:     state_q <= Lock;
      Lock: begin
        place_o  <= (line_t'(difference_q) + (difference_q[LineAddrBits] ? size : '0)) | region;
        locked_o <= 1'b1;
        state_q  <= Read;
      end
      Read:    if (go) state_q <= Copy;
      Copy:    if (go) state_q <= Record;
      Record:  if (go) state_q <= Store;
      Store: if (go) begin
        locked_o <= 1'b0;
        state_q  <= Idle;
      end
      default: state_q <= Stopped;
    endcase
    if (locked_o && !busy_i && error_i) state_q <= Stopped;

    if (rst_i) begin
      state_q  <= Idle;
      locked_o <= 1'b0;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{geometry_i, record_i};

endmodule
