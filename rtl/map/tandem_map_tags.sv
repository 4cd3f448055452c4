// The translation half of the page-table cache: four ways of (page, frame), with tree pseudo-LRU.
// A way that fails its parity is reported, and is no hit. Its set then offers no victim.
//
// Latency: the outputs answer `key_i` two cycles later. Throughput: one lookup a cycle. Assumes
// that nothing is looked up in the cycle of a write.
module tandem_map_tags
  import tandem_pkg::*;
#(
  parameter  int PageBits     = 14,
  parameter  int CacheEntries = 2048,
  localparam int SetBits      = $clog2(CacheEntries / CacheWays)
) (
  input  logic         clk_i,

  input  key_t         key_i,

  output logic         hit_o,
  output way_t         way_o,      // the way that hit, or else the one to replace
  output frame_t       frame_o,    // on a hit
  output cache_entry_t victim_o,   // on a miss
  output logic         damaged_o,  // some way of the set is
  input  logic         use_i,      // makes the way that hit the most recent

  input  logic         write_i,
  input  logic         write_set_i,  // all ways, to clear them
  input  way_t         write_way_i,
  input  cache_entry_t write_entry_i
);

  localparam int UpperBits = PageBits > SetBits ? PageBits - SetBits : 1;

  typedef struct packed {
    logic                 persistent;
    logic [UpperBits-1:0] upper;
  } name_t;

  typedef struct packed {
    logic                valid;
    name_t               name;
    logic                nvm;
    logic [PageBits-1:0] index;
  } tag_entry_t;

  function automatic name_t name_of(key_t key);
    return '{persistent: key.space == SpacePersistent, upper: UpperBits'(key.page >> SetBits)};
  endfunction

  function automatic frame_t frame_of(logic nvm, logic [PageBits-1:0] index);
    return '{nvm: nvm, index: page_t'(index)};
  endfunction

  logic [SetBits-1:0]   set, set_q, set_qq, write_set;
  name_t                name_q;
  logic                 cacheable_q;
  logic [CacheWays-1:0] hits_q, parities, damaged_q;
  tag_entry_t           stored[CacheWays], stored_q[CacheWays], written;

  assign set       = SetBits'(key_i.page);
  assign write_set = SetBits'(write_entry_i.key.page);
  assign written   = write_set_i ? '0 : '{
    valid: write_entry_i.valid,
    name:  name_of(write_entry_i.key),
    nvm:   write_entry_i.frame.nvm,
    index: PageBits'(write_entry_i.frame.index)
  };

  for (genvar way = 0; way < CacheWays; way++) begin : gen_way
    tandem_ram #(.Width($bits(tag_entry_t) + 1), .AddrBits(SetBits)) u_tags (
      .clk_i, .write_i(write_i && (write_set_i || write_way_i == way)),
      .write_addr_i(write_set), .write_data_i({^written, written}),
      .read_i(1'b1), .read_addr_i(set),
      .read_zero_i(1'b0), .read_data_o({parities[way], stored[way]})
    );
  end

  // Bit 2 of a set's tree points at its older half, bits 1 and 0 at the older way of each half.
  // A use rewrites two bits whatever they were, so the tree needs no read-modify-write, and any
  // value read from it names some way.
  logic [2:0]         tree, tree_lanes;
  logic               used_q;
  logic [SetBits-1:0] used_set_q;
  way_t               used_way_q, recent, oldest_q, hit_way;

  assign recent     = write_i ? write_way_i : used_way_q;
  assign tree_lanes = write_i && write_set_i ? '1 :
                      write_i || used_q ? {1'b1, recent[1], !recent[1]} : '0;

  tandem_ram #(.Width(3), .AddrBits(SetBits), .Lanes(3)) u_tree (
    .clk_i, .write_i(tree_lanes), .write_addr_i(write_i ? write_set : used_set_q),
    .write_data_i(~{recent[1], recent[0], recent[0]}),
    .read_i(1'b1), .read_addr_i(set),
    .read_zero_i(1'b0), .read_data_o(tree)
  );

  always_ff @(posedge clk_i) begin
    set_q       <= set;
    name_q      <= name_of(key_i);
    cacheable_q <= key_i.space != SpaceOwner;

    set_qq   <= set_q;
    stored_q <= stored;
    oldest_q <= {tree[2], tree[2] ? tree[1] : tree[0]};
    for (int way = 0; way < CacheWays; way++) begin
      automatic logic sound = parities[way] == ^stored[way];
      damaged_q[way] <= !sound;
      hits_q[way]    <= cacheable_q && sound && stored[way].valid && stored[way].name == name_q;
    end

    used_q     <= use_i;
    used_set_q <= set_qq;
    used_way_q <= hit_way;
  end

  tandem_encode #(.Width(CacheWays)) u_hit_way (.onehot_i(hits_q), .index_o(hit_way));

  tag_entry_t victim;
  assign victim    = stored_q[oldest_q];
  assign hit_o     = |hits_q;
  assign way_o     = hit_o ? hit_way : oldest_q;
  assign damaged_o = |damaged_q;

  always_comb begin
    frame_o = '0;
    for (int way = 0; way < CacheWays; way++) begin
      if (hits_q[way]) frame_o |= frame_of(stored_q[way].nvm, stored_q[way].index);
    end
    victim_o.valid     = victim.valid && !damaged_o;
    victim_o.key.space = victim.name.persistent ? SpacePersistent : SpaceVolatile;
    victim_o.key.page  = page_t'(PageBits'({victim.name.upper, set_qq}));
    victim_o.frame     = frame_of(victim.nvm, victim.index);
  end

  logic unused_upper_bits;
  assign unused_upper_bits = ^write_entry_i.frame;

endmodule
