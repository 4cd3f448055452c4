// Start-Gap at work: the requests' path, the gap moves, and the ledger that joins them. Until the
// device is mounted, recovery fills the ledger from outside.
module tandem_level
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic                      clk_i,
  input  logic                      rst_i,

  // The format
  input  geometry_t                 geometry_i,
  input  keys_t                     keys_i,
  input  logic                      forget_i,  // the device is about to be formatted
  input  logic                      mounted_i,
  input  logic                      failed_i,  // the core has stopped

  // The ledger
  input  recovery_t                 recovery_i,
  output gap_record_t               record_o,  // the one in hand
  output media_line_t               head_o,    // its ring line

  // The moves that are due
  input  logic                      due_i,
  input  logic [Cfg.RegionBits-1:0] due_region_i,
  output logic                      take_o,
  input  logic                      behind_i,   // too many are, so writes must wait
  output logic                      moving_o,
  output logic                      stopped_o,  // as no record can be written

  // Software's query of a region's moves
  input  logic                      query_i,  // a pulse
  input  region_t                   query_region_i,
  output logic                      querying_o,
  output moves_t                    moves_o,
  input  logic [31:0]               percent_moves_i,
  output logic [6:0]                life_o,

  // The format carries out the steps of a move, and these are its requests
  output transfer_t                 transfer_o,
  output pass_t                     pass_o,
  input  logic                      busy_i,
  input  logic                      error_i,
  output logic                      forget_error_o,
  input  logic                      own_valid_i,
  input  req_t                      own_i,

  // Committed requests, by frame
  input  logic                      push_i,
  input  req_t                      req_i,
  output room_t                     room_o,

  // The same, by slot, to the spare stage
  input  logic                      room_i,
  output logic                      push_o,
  output req_t                      req_o,
  output media_line_t               line_o,

  // What that stage does for a move, and needs for it
  output logic                      reading_o,
  output logic                      condemned_o,
  input  logic                      poisoned_i,
  input  logic                      invert_i,
  input  media_line_t               place_i,
  output logic                      step_o,
  output logic                      inverted_o
);

  typedef logic [Cfg.RegionBits-1:0]   index_t;  // of a region
  typedef logic [Cfg.LineAddrBits-1:0] line_t;

  index_t region_q, region;
  line_t  old_gap, locked_place, head, line;
  moves_t moves;
  logic   idle, free, start_q, fetch, advance, in_place, settle, moved, locked, store, ageing;
  logic   asking_q, ask, asked_q, answered_q;

  // Software's query shares the ledger with the moves, and goes between two of them.
  assign free       = mounted_i && idle && !start_q && !ageing && !asked_q && !answered_q;
  assign ask        = asking_q && (free || (stopped_o && !asked_q && !answered_q));
  assign querying_o = asking_q || (query_i && mounted_i);
  assign take_o     = free && due_i && !asking_q && !failed_i;
  assign region     = mounted_i ? region_q : index_t'(recovery_i.region);
  assign moving_o   = start_q || ageing || !(idle || stopped_o);
  assign store      = moved || recovery_i.store;
  assign head_o     = media_line_t'(head);
  assign line_o     = media_line_t'(line);

  always_ff @(posedge clk_i) begin
    if (ask) region_q <= index_t'(query_region_i) & index_t'(geometry_i.region_mask);
    if (take_o || !mounted_i) region_q <= mounted_i ? due_region_i : region;
    if (answered_q) moves_o <= moves;
    start_q    <= take_o || recovery_i.move;
    asking_q   <= querying_o && !answered_q;
    asked_q    <= ask;
    answered_q <= asked_q;
    if (rst_i) {start_q, asking_q, asked_q, answered_q, moves_o} <= '0;
  end

  tandem_level_ledger #(.LineAddrBits(Cfg.LineAddrBits), .RegionBits(Cfg.RegionBits)) u_ledger (
    .clk_i, .geometry_i, .region_i(region), .clear_i(recovery_i.clear), .load_i(recovery_i.load),
    .load_head_i(line_t'(recovery_i.head)), .fetch_i(start_q || fetch || asked_q),
    .advance_i(advance), .in_place_i(in_place), .settle_i(settle), .old_gap_o(old_gap),
    .old_moves_o(moves), .store_i(store), .record_o, .head_o(head)
  );

  if (Cfg.HasWear != 0) begin : gen_move
    tandem_level_move #(.LineAddrBits(Cfg.LineAddrBits), .RegionBits(Cfg.RegionBits)) u_move (
      .clk_i, .rst_i(rst_i || forget_i), .geometry_i,
      .start_i(start_q), .doubt_i(recovery_i.doubt && !mounted_i),
      .region_i(region_q), .idle_o(idle), .stopped_o, .fetch_o(fetch), .advance_o(advance),
      .in_place_o(in_place), .settle_o(settle), .store_o(moved), .old_gap_i(old_gap),
      .record_i(record_o), .head_i(head), .locked_o(locked), .place_o(locked_place),
      .reading_o, .condemned_o, .poisoned_i, .transfer_o, .pass_o, .busy_i, .error_i,
      .forget_error_o
    );

    tandem_level_life u_life (
      .clk_i, .rst_i(rst_i || forget_i), .percent_moves_i, .store_i(store),
      .moves_i(moves_t'(record_o.moves)), .busy_o(ageing), .life_o
    );
  end else begin : gen_no_move
    assign idle = 1'b1;
    assign {stopped_o, advance, settle, moved, locked, locked_place, transfer_o, pass_o} = '0;
    assign {fetch, in_place, reading_o, condemned_o, forget_error_o, ageing, life_o} = '0;

    logic unused_inputs;
    assign unused_inputs = ^{old_gap, busy_i, error_i, poisoned_i, percent_moves_i, forget_i};
  end

  // After a fault every write is answered SLVERR, so none has to last, and all may drain.
  tandem_level_path #(.Cfg(Cfg)) u_path (
    .clk_i, .rst_i, .geometry_i, .keys_i, .push_i, .req_i, .room_o,
    .hold_writes_i(behind_i && !failed_i), .locked_i(locked && !failed_i),
    .locked_place_i(locked_place), .store_i(store), .store_region_i(region),
    .record_i(record_o), .own_valid_i, .own_i, .room_i, .push_o, .req_o, .line_o(line),
    .invert_i, .place_i(line_t'(place_i)), .step_o, .inverted_o
  );

  logic unused_upper_bits;
  assign unused_upper_bits = ^{recovery_i, query_region_i, place_i};

endmodule
