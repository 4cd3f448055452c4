// The miss status holding registers: which entries are being fetched, and for which ways. A lookup
// of such an entry learns the miss's tag, and does not fetch it again.
//
// A miss stays here for a cycle after its entry has been written to the cache, since a lookup that
// read the cache in the cycle of that write has not seen it.
//
// Latency: one cycle. Throughput: one lookup, one new miss and one finished miss a cycle.
module tandem_translate_misses
  import tandem_pkg::*;
  import tandem_translate_pkg::*;
#(
  parameter  cfg_t Cfg     = DefaultCfg,
  localparam int   TagBits = $clog2(Cfg.Misses)
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  output logic [Cfg.Misses-1:0] busy_o,  // by tag

  // A lookup, in cycle 1
  input  key_t                  key_i,

  // In cycle 2
  input  logic                  hit_i,
  input  way_t                  way_i,    // to replace
  output logic                  pending_o,
  output logic                  can_fetch_o,
  output logic [TagBits-1:0]    tag_o,    // of the pending miss, or else of a new one
  input  logic                  fetch_i,  // there is a new one

  // A miss whose entry has come from DRAM. That is written to the cache two cycles later.
  input  logic                  arrived_i,
  input  logic [TagBits-1:0]    arrived_tag_i,
  output key_t                  arrived_key_o,
  output way_t                  arrived_way_o
);

  localparam int Linger = 3;

  typedef logic [TagBits-1:0] miss_t;

  typedef struct packed {
    space_e                  space;
    logic [Cfg.PageBits-1:0] page;
  } name_t;

  name_t                 name, name_q, arrived;
  miss_t                 free, matched, tag_q, leaving_q[Linger];
  logic [Linger-1:0]     leaves_q;
  logic [Cfg.Misses-1:0] noted, same, left;
  logic                  note, repeated;

  logic [$bits(name_t)+$bits(way_t)-1:0] places_q[Cfg.Misses];

  // The free tag's registers are written on every miss, as `fetch_i` comes late in the cycle.
  assign name     = '{space: key_i.space, page: Cfg.PageBits'(key_i.page)};
  assign note     = can_fetch_o && !hit_i;
  assign repeated = fetch_i && name == name_q;
  assign tag_o    = pending_o ? tag_q : free;

  assign {arrived, arrived_way_o} = places_q[arrived_tag_i];
  assign arrived_key_o            = '{space: arrived.space, page: page_t'(arrived.page)};

  tandem_pool #(.Slots(Cfg.Misses)) u_tags (
    .clk_i, .rst_i, .valid_o(can_fetch_o), .slot_o(free), .take_i(fetch_i),
    .give_i(leaves_q[Linger-1]), .give_slot_i(leaving_q[Linger-1])
  );
  tandem_decode #(.Width(Cfg.Misses)) u_noted (.valid_i(note), .index_i(free), .onehot_o(noted));
  tandem_decode #(.Width(Cfg.Misses)) u_left (
    .valid_i(leaves_q[Linger-1]), .index_i(leaving_q[Linger-1]), .onehot_o(left)
  );
  tandem_cam #(.Width($bits(name_t)), .Entries(Cfg.Misses)) u_names (
    .clk_i, .write_i(noted), .write_key_i(name_q), .key_i(name), .match_o(same)
  );
  tandem_encode #(.Width(Cfg.Misses)) u_matched (.onehot_i(same & busy_o), .index_o(matched));

  always_ff @(posedge clk_i) begin
    name_q    <= name;
    pending_o <= |(same & busy_o) || repeated;
    tag_q     <= |(same & busy_o) ? matched : free;
    busy_o    <= busy_o & ~left | (fetch_i ? noted : '0);
    if (note) places_q[free] <= {name_q, way_i};

    leaves_q  <= {leaves_q[Linger-2:0], arrived_i};
    leaving_q <= '{arrived_tag_i, leaving_q[0], leaving_q[1]};
    if (rst_i) {busy_o, leaves_q} <= '0;
  end

  logic unused_upper_bits;
  assign unused_upper_bits = ^key_i;

`ifndef SYNTHESIS
  FetchedOnce_A: assert property (@(posedge clk_i) rst_i || $countones(same & busy_o) <= 1);
  OnlyAsked_A:   assert property (@(posedge clk_i) rst_i || !arrived_i || busy_o[arrived_tag_i]);
`endif

endmodule
