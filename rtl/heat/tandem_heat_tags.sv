// The tags of the cache of counts: four ways, of which the least used is replaced. They run ahead
// of the records. A miss takes its way and asks DRAM at once, and its step then waits in a queue,
// with those of all later accesses behind it, until the record is there. So misses overlap, and the
// counts stay in order.
//
// A set has one miss at a time, which lasts until its victim is back in DRAM. After a miss, or when
// there is no room for one, the items behind it are read again. A probe goes ahead of the backlog.
//
// Latency: four cycles. Throughput: one hit a cycle, and a miss in six. It clears itself after
// reset.
module tandem_heat_tags
  import tandem_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic   clk_i,
  input  logic   rst_i,
  output logic   cleared_o,

  // The backlog
  output logic   read_o,
  input  logic   valid_i,
  input  item_t  item_i,
  output logic   used_o,
  output logic   rewind_o,

  // A probe, which holds until it is taken
  input  probe_t probe_i,
  output logic   probe_taken_o,

  // The sample
  input  logic   chosen_i,
  input  shift_t shift_i,
  output logic   sampled_o,  // an access that could have been left out is fetched
  output logic   left_out_o,

  // The fetch of the step's record, and the page that it evicts
  input  logic   can_fetch_i,
  output logic   fetch_o,
  output key_t   victim_o,

  // To the queue of steps
  input  logic   room_i,
  output logic   push_o,
  output step_t  step_o
);

  localparam int SetBits   = $clog2(Cfg.HeatEntries / CacheWays);
  localparam int UpperBits = Cfg.PageBits > SetBits ? Cfg.PageBits - SetBits : 1;

  typedef logic [SetBits-1:0]   set_t;
  typedef logic [CacheWays-1:0] ways_t;

  typedef struct packed {
    logic                 valid;
    logic                 persistent;
    logic [UpperBits-1:0] upper;
  } name_t;

  // With a wrong name, a record would be written to a place that may lie outside the table.
  typedef struct packed {
    logic  parity;
    name_t name;
  } word_t;

  function automatic name_t name_of(item_t item);
    logic unused_fields = ^item;
    return '{
      valid: 1'b1, persistent: item.access.persistent,
      upper: UpperBits'(item.access.page >> SetBits)
    };
  endfunction

  // An item is addressed, compared and decided in stages 0, 1 and 2.
  item_t                 items_q[3], item;
  logic [2:0]            valid_q, probes_q;
  logic                  probing_q, entering_q, enter, uses;
  ways_t                 hits_q, writing_q;
  name_t                 names_q[CacheWays], written_q, victim;
  set_t                  written_set_q;
  word_t [CacheWays-1:0] stored;
  way_t                  hit_way, least_used;

  assign enter  = probe_i.valid && !probing_q;
  assign read_o = !enter && cleared_o;
  assign item   = items_q[2];

  // A probe that hits is no use of the page.
  assign uses = step_o.origin == OriginFill || (step_o.origin == OriginCache && !probes_q[2]);

  tandem_ram #(.Width($bits(stored)), .AddrBits(SetBits), .Lanes(CacheWays)) u_words (
    .clk_i, .write_i(writing_q), .write_addr_i(written_set_q),
    .write_data_i({CacheWays{^written_q, written_q}}),
    .read_i(valid_q[0]), .read_addr_i(set_t'(items_q[0].access.page)), .read_zero_i(1'b0),
    .read_data_o(stored)
  );

  // A page that stays here is counted exactly even under overload. With three bits the hottest do.
  tandem_lfu #(.SetBits(SetBits), .UseBits(3)) u_lfu (
    .clk_i, .clear_i(!cleared_o),
    .set_i(cleared_o ? set_t'(items_q[0].access.page) : written_set_q), .victim_o(least_used),
    .use_i(push_o && uses), .way_i(step_o.way), .fills_i(hits_q == 0)
  );
  tandem_encode #(.Width(CacheWays)) u_hit_way (.onehot_i(hits_q), .index_o(hit_way));

  logic missed, optional, fetches, goes;

  always_comb begin
    missed   = (item.accessed || probes_q[2]) && hits_q == 0;
    optional = missed && !probes_q[2] && !(item.access.nvm && item.access.write);
    fetches  = missed && (!optional || chosen_i);
    goes     = valid_q[2] && room_i && (can_fetch_i || !fetches);
    victim   = names_q[least_used];

    step_o.item   = item;
    step_o.probe  = probes_q[2];
    step_o.way    = missed ? least_used : hit_way;
    step_o.shift  = optional ? shift_i : '0;
    if (fetches) step_o.origin = probes_q[2] && probe_i.op < ProbeTouch ? OriginPeek : OriginFill;
    else step_o.origin = !missed && (item.accessed || probes_q[2]) ? OriginCache : OriginNone;
    step_o.evicts = step_o.origin == OriginFill && victim.valid;
  end

  assign push_o        = goes;
  assign fetch_o       = goes && fetches;
  assign used_o        = goes && !probes_q[2];
  assign probe_taken_o = goes && probes_q[2];
  assign sampled_o     = fetch_o && optional;
  assign left_out_o    = goes && missed && !fetches;
  assign rewind_o      = valid_q[2] && (!room_i || fetches);
  assign victim_o      = '{
    space: victim.persistent ? SpacePersistent : SpaceVolatile,
    page:  page_t'(Cfg.PageBits'({victim.upper, set_t'(item.access.page)}))
  };

  always_ff @(posedge clk_i) begin
    entering_q <= enter;
    if (enter) probing_q <= 1'b1;
    if (probe_taken_o) probing_q <= 1'b0;

    valid_q  <= {valid_q[1:0], valid_i || entering_q};
    probes_q <= {probes_q[1:0], entering_q};
    if (valid_i) items_q[0] <= item_i;
    if (entering_q) begin
      items_q[0].access.page       <= probe_i.key.page;
      items_q[0].access.persistent <= probe_i.key.space == SpacePersistent;
      {items_q[0].accessed, items_q[0].tick, items_q[0].barrier} <= '0;
    end
    items_q[1:2] <= items_q[0:1];

    if (valid_q[1]) begin
      for (int way = 0; way < CacheWays; way++) begin
        automatic logic sound = !(^stored[way]);
        hits_q[way]        <= stored[way].name == name_of(items_q[1]) && sound;
        names_q[way]       <= stored[way].name;
        names_q[way].valid <= stored[way].name.valid && sound;
      end
    end

    writing_q <= fetch_o && step_o.origin == OriginFill ? ways_t'(1) << least_used : '0;
    if (cleared_o) begin
      {written_set_q, written_q} <= {set_t'(item.access.page), name_of(item)};
    end else begin
      {cleared_o, written_set_q} <= {1'b0, written_set_q} + 1'b1;
      writing_q                  <= {CacheWays{!(&written_set_q)}};
    end

    if (rewind_o || rst_i) {valid_q, entering_q, probing_q} <= '0;
    if (rst_i) begin
      {cleared_o, written_set_q, written_q, items_q[0]} <= '0;
      writing_q <= '1;
    end
  end

endmodule
