// The way of committed requests to the NVM's queue: each gets the address of its line's slot.
//
// The pipeline never stalls. A request that cannot leave its last stage is translated again, along
// with those behind it, so none ever leaves with pointers that have changed. The leveler's own
// requests go first. Tenants may fill the intake as they may a tandem_fabric_queue.
//
// Latency: four cycles. Throughput: one request a cycle.
module tandem_level_path
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  geometry_t                   geometry_i,
  input  keys_t                       keys_i,

  // Committed requests, by frame
  input  logic                        push_i,
  input  req_t                        req_i,
  output room_t                       room_o,

  // The gap moves
  input  logic                        hold_writes_i,  // all writes must wait
  input  logic                        locked_i,       // writes to one place must wait
  input  logic [Cfg.LineAddrBits-1:0] locked_place_i,
  input  logic                        store_i,        // a region's pointers change
  input  logic [Cfg.RegionBits-1:0]   store_region_i,
  input  gap_record_t                 record_i,

  // The format's requests
  input  logic                        own_valid_i,  // taken whenever there is room
  input  req_t                        own_i,

  // All of them, by slot
  input  logic                        room_i,
  output logic                        push_o,
  output req_t                        req_o,
  output logic [Cfg.LineAddrBits-1:0] line_o,  // of the data; with the format's, the locked place

  // The inverse of the permutation, while there is no room. Each step's result is on `line_o`.
  input  logic                        invert_i,
  input  logic [Cfg.LineAddrBits-1:0] place_i,
  output logic                        step_o,
  output logic                        inverted_o
);

  localparam int OffsetBits = $clog2(Cfg.MediaLineBytes);
  localparam int Limit      = Cfg.QueueDepth - Cfg.Reserved;

  logic [$clog2(Cfg.QueueDepth):0]  level_q;
  logic [2:0]              valid_q;
  req_t                    oldest, reqs_q[3];
  logic [Cfg.LineAddrBits-1:0] region, place, slot;
  logic                    waiting, stale, held, leave, retry;

  tandem_replay #(.Width($bits(req_t)), .Depth(Cfg.QueueDepth)) u_intake (
    .clk_i, .rst_i, .push_i, .data_i(req_i), .arm_i(push_i), .valid_o(waiting), .data_o(oldest),
    .grant_i(waiting && !retry), .accept_i(leave), .retry_i(retry)
  );

  tandem_level_scramble #(.LineAddrBits(Cfg.LineAddrBits)) u_scramble (
    .clk_i, .geometry_i, .keys_i, .busy_i(waiting || valid_q[1:0] != 0),
    .line_i(invert_i ? place_i : Cfg.LineAddrBits'(oldest.addr >> OffsetBits)), .region_o(region),
    .place_o(place), .invert_i, .step_o, .inverted_o
  );

  tandem_level_rotate #(.LineAddrBits(Cfg.LineAddrBits), .RegionBits(Cfg.RegionBits)) u_rotate (
    .clk_i, .geometry_i, .region_i(Cfg.RegionBits'(region)), .place_i(place), .slot_o(slot),
    .stale_o(stale), .store_i, .store_region_i, .record_i
  );

  assign held   = reqs_q[2].write && (hold_writes_i || (locked_i && place == locked_place_i));
  assign leave  = valid_q[2] && room_i && !own_valid_i && !stale && !held;
  assign retry  = valid_q[2] && !leave;
  assign push_o = leave || (room_i && own_valid_i);

  always_comb begin
    req_o      = reqs_q[2];
    req_o.addr = addr_t'({slot, reqs_q[2].addr[OffsetBits-1:0]});
    if (own_valid_i) req_o = own_i;
  end

  assign line_o = invert_i    ? place :
                  own_valid_i ? locked_place_i : Cfg.LineAddrBits'(reqs_q[2].addr >> OffsetBits);
  assign room_o = '{any: int'(level_q) < Limit - 1, favored: int'(level_q) < Limit};

  logic left_q;  // `leave` comes late in the cycle

  always_ff @(posedge clk_i) begin
    valid_q <= retry ? '0 : {valid_q[1:0], waiting};
    reqs_q  <= '{oldest, reqs_q[0], reqs_q[1]};
    left_q  <= leave;
    if (push_i != left_q) level_q <= push_i ? level_q + 1'b1 : level_q - 1'b1;
    if (rst_i) {valid_q, left_q, level_q} <= '0;
  end

  logic unused_upper_bits;
  assign unused_upper_bits = ^region;

`ifndef SYNTHESIS
  NoOverflow_A: assert property (@(posedge clk_i)
      rst_i || !push_i || int'(level_q) < Cfg.QueueDepth);
`endif

endmodule
