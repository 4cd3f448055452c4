// Start-Gap at work: the requests' path, the gap moves, and the ledger that joins them. Until the
// device is mounted, recovery fills the ledger from outside.
module tandem_wear_level
  import tandem_pkg::*;
  import tandem_wear_pkg::*;
#(
  parameter int MediaLineBytes = 256,
  parameter int LineAddrBits   = 18,
  parameter int RegionBits     = 2,
  parameter int Depth          = 32,
  parameter int Reserved       = 10,
  parameter bit HasWear        = 1'b1
) (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  geometry_t               geometry_i,
  input  keys_t                   keys_i,
  input  logic                    mounted_i,
  input  logic                    failed_i,

  input  logic [RegionBits-1:0]   recover_region_i,
  input  logic                    clear_i,
  input  load_t                   load_i,
  input  logic [LineAddrBits-1:0] load_head_i,
  input  logic                    recovered_i,
  output gap_record_t             record_o,
  output logic [LineAddrBits-1:0] head_o,

  input  logic                    due_i,
  input  logic [RegionBits-1:0]   due_region_i,
  output logic                    take_o,
  input  logic                    behind_i,
  output logic                    moving_o,
  output logic                    stopped_o,

  input  logic                    query_i,  // held until `answered_o`
  input  logic [RegionBits-1:0]   query_region_i,
  output logic                    answered_o,
  output moves_t                  moves_o,

  output transfer_t               transfer_o,
  output pass_t                   pass_o,
  input  logic                    busy_i,
  input  logic                    error_i,
  input  logic                    own_valid_i,
  input  req_t                    own_i,

  input  logic                    push_i,
  input  req_t                    req_i,
  output logic                    room_o,
  output logic                    senior_room_o,
  input  logic                    room_i,
  output logic                    push_o,
  output req_t                    req_o
);

  logic [RegionBits-1:0]   region_q, region;
  logic [LineAddrBits-1:0] old_gap, locked_place;
  logic                    idle, free, ask, asked_q, start_q, advance, settle, moved, locked;

  // Software's query shares the ledger with the moves, and goes between two of them.
  assign free     = mounted_i && idle && !start_q && !asked_q && !answered_o;
  assign ask      = query_i && (free || (stopped_o && !asked_q && !answered_o));
  assign take_o   = free && due_i && !query_i && !failed_i;
  assign region   = mounted_i ? region_q : recover_region_i;
  assign moving_o = start_q || !(idle || stopped_o);

  always_ff @(posedge clk_i) begin
    if (ask || take_o) region_q <= query_i ? query_region_i : due_region_i;
    start_q    <= take_o && !rst_i;
    asked_q    <= ask && !rst_i;
    answered_o <= asked_q && !rst_i;
  end

  tandem_wear_ledger #(.LineAddrBits(LineAddrBits), .RegionBits(RegionBits)) u_ledger (
    .clk_i, .geometry_i, .region_i(region), .clear_i, .load_i, .load_head_i,
    .fetch_i(start_q || asked_q), .advance_i(advance), .settle_i(settle), .old_gap_o(old_gap),
    .old_moves_o(moves_o), .store_i(moved || recovered_i), .record_o, .head_o
  );

  if (HasWear) begin : gen_move
    tandem_wear_move #(.LineAddrBits(LineAddrBits), .RegionBits(RegionBits)) u_move (
      .clk_i, .rst_i, .geometry_i, .start_i(start_q), .region_i(region_q), .idle_o(idle),
      .stopped_o, .advance_o(advance), .settle_o(settle), .store_o(moved), .old_gap_i(old_gap),
      .record_i(record_o), .head_i(head_o), .locked_o(locked), .place_o(locked_place),
      .transfer_o, .pass_o, .busy_i, .error_i
    );
  end else begin : gen_no_move
    assign idle = 1'b1;
    assign {stopped_o, advance, settle, moved, locked, locked_place, transfer_o, pass_o} = '0;

    logic unused_inputs;
    assign unused_inputs = ^{old_gap, busy_i, error_i};
  end

  // After a fault every write is answered SLVERR, so none has to last, and all may drain.
  tandem_wear_path #(
    .MediaLineBytes(MediaLineBytes), .LineAddrBits(LineAddrBits), .RegionBits(RegionBits),
    .Depth(Depth), .Reserved(Reserved)
  ) u_path (
    .clk_i, .rst_i, .geometry_i, .keys_i, .push_i, .req_i, .room_o, .senior_room_o,
    .hold_writes_i(behind_i && !failed_i), .locked_i(locked && !failed_i),
    .locked_place_i(locked_place), .store_i(moved || recovered_i), .store_region_i(region),
    .record_i(record_o), .own_valid_i, .own_i, .room_i, .push_o, .req_o
  );

endmodule
