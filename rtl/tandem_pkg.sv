// Types and constants that more than one stage uses.
//
// Fields are as wide as the largest legal build needs. A smaller build drives the upper bits with
// zeros, and synthesis removes them.
package tandem_pkg;

  // Accesses are counted in lines of this size, whatever the bus width.
  localparam int LineBytes = 64;
  localparam int LineBits  = $clog2(LineBytes);

  localparam int MaxPorts          = 8;
  localparam int MaxOutstanding    = 64;
  localparam int MaxMediaLineBytes = 1024;
  localparam int MaxPageBytes      = 65536;

  typedef logic [39:0]                             addr_t;         // byte address in a medium
  typedef logic [27:0]                             page_t;         // page or frame number
  typedef logic [$clog2(MaxPageBytes)-1:0]         page_offset_t;
  typedef logic [$clog2(MaxMediaLineBytes)-1:0]    line_offset_t;  // byte within a media line
  typedef logic [$clog2(MaxMediaLineBytes/4)-1:0]  beat_t;         // word within a request
  typedef logic [$clog2(MaxMediaLineBytes/LineBytes):0] lines_t;   // lines that a request covers
  typedef logic [$clog2(MaxOutstanding)-1:0]       slot_t;

  // Bits needed to index n things; never zero, so that it can size a vector.
  function automatic int index_bits(int n);
    return n > 1 ? $clog2(n) : 1;
  endfunction

  function automatic bit is_power_of_two(longint n);
    return n > 0 && (n & (n - 1)) == 0;
  endfunction

  // Does a range of bytes lie within an address space of this width?
  function automatic bit fits(logic [63:0] base, logic [63:0] bytes, int width);
    return 65'(base) < 65'd1 << width && 65'(base) + 65'(bytes) <= 65'd1 << width;
  endfunction

  // ---------------------------------------------------------------------------------------------
  // AXI

  typedef enum logic [1:0] {
    RespOkay   = 2'b00,
    RespSlverr = 2'b10,
    RespDecerr = 2'b11
  } resp_e;

  typedef enum logic [1:0] {
    BurstFixed = 2'b00,
    BurstIncr  = 2'b01,
    BurstWrap  = 2'b10
  } burst_e;

  // A piece is a run of a burst's beats at rising addresses within one media line.
  typedef struct packed {
    line_offset_t        first;      // first byte, aligned to the beat size
    line_offset_t        last;       // last byte
    logic [LineBits-1:0] size_mask;  // bytes a beat, less one
  } piece_t;

  // ---------------------------------------------------------------------------------------------
  // The media interface: req and write words go down, rsp (with a read word) and ack come back.
  //
  // A medium may answer in any order, but requests to one address take effect in the order in
  // which it accepted them. Write words come in the order of their requests. Once a write has
  // failed, no later read of its address may succeed before that failure has been answered.

  typedef logic [$clog2(MaxPorts)-1:0] tenant_t;
  typedef logic [3:0] source_t;  // 0..MaxPorts-1 are the tenants
  localparam source_t SourceCopy  = source_t'(MaxPorts);
  localparam source_t SourceTable = source_t'(MaxPorts + 1);
  localparam source_t SourceWear  = source_t'(MaxPorts + 2);
  localparam source_t SourceGroup = source_t'(MaxPorts + 3);  // tenants' writes, combined

  function automatic logic is_tenant(source_t source);
    return source < SourceCopy;
  endfunction

  typedef struct packed {
    source_t source;
    slot_t   slot;
  } tag_t;

  typedef struct packed {
    addr_t addr;     // aligned to a word; the request stays within one media line
    beat_t len;      // words, less one
    logic  write;
    logic  durable;  // acknowledge only once the cells are written
    tag_t  tag;
  } req_t;

  typedef struct packed {
    tag_t  tag;
    beat_t beat;
    logic  last;
    logic  error;
  } rsp_t;

  typedef struct packed {
    tag_t tag;
    logic error;
  } ack_t;

  // Write data stays with its source until a medium is about to take it. The word that a fetch
  // names is due one cycle later.
  typedef struct packed {
    tag_t  tag;
    beat_t beat;
  } fetch_t;

  // One source's share of a request: usually all of it, but combined writes have several.
  typedef struct packed {
    tag_t  tag;
    beat_t len;
    logic  write;
    logic  last;
  } part_t;

  function automatic part_t whole_part(req_t req);
    logic unused_fields = ^req;
    return '{tag: req.tag, len: req.len, write: req.write, last: 1'b1};
  endfunction

  // Times are in cycles. Line costs are in sixteenths of a cycle for LineBytes bytes.
  typedef struct packed {
    logic [2:0]  bank_bits;
    logic [11:0] open_cycles;
    logic [11:0] write_cycles;
    logic [11:0] link_cycles;
    logic [11:0] read_line_cost;
    logic [11:0] write_line_cost;
  } nvm_timing_t;

  typedef enum logic [1:0] {
    SpiWaking,
    SpiReady,
    SpiAbsent,
    SpiProtected
  } spi_state_e;

  // ---------------------------------------------------------------------------------------------
  // The page map

  typedef enum logic [1:0] {
    SpaceVolatile,
    SpacePersistent,
    SpaceOwner,  // the frame-to-page table, indexed by DRAM frame
    SpaceNone    // outside both windows
  } space_e;

  typedef struct packed {
    space_e space;
    page_t  page;
  } key_t;

  typedef struct packed {
    logic  nvm;
    page_t index;
  } frame_t;

  typedef logic [15:0] count_t;
  typedef logic [16:0] total_t;  // reads plus weighted writes
  typedef logic [15:0] stamp_t;

  typedef struct packed {
    count_t writes;
    count_t reads;
  } counts_t;

  typedef logic [1:0] write_shift_t;  // a write weighs 1 << this many reads

  function automatic total_t total(counts_t counts, write_shift_t write_shift);
    logic [19:0] sum = 20'(counts.reads) + (20'(counts.writes) << write_shift);
    return |(sum >> $bits(total_t)) ? '1 : total_t'(sum);
  endfunction

  // The last two are the marks of `adaptive`. They lapse at least every 2**StayBits epochs.
  typedef enum logic [1:0] {
    StandingFree,
    StandingPinned,
    StandingPromoted,
    StandingDemoted
  } standing_e;

  localparam int StayBits = 4;

  typedef struct packed {
    standing_e standing;
    stamp_t    stamp;  // the epoch that `now` counts
    counts_t   last;   // the epoch before it
    counts_t   now;
  } history_t;

  // One entry of the table in DRAM. All zeros is a page in its home frame that was never used.
  typedef struct packed {
    logic [15:0] check;
    history_t    history;
    logic        placed;  // `frame` is valid
    frame_t      frame;   // in SpaceOwner, the page that the frame holds
  } record_t;

  localparam int RecordBytes = $bits(record_t) / 8;

  // Sixteen parities. Each 16-bit word is turned by another amount first, so that a bad data line,
  // which hits the same bit of several words, cannot cancel itself out.
  function automatic logic [15:0] check_of(record_t record);
    logic unused_check = ^record.check;
    check_of = '0;
    for (int word = 0; word < 7; word++) check_of ^= 16'({2{record[16*word+:16]}} >> word + 1);
  endfunction

  typedef logic [$bits(addr_t)-$clog2(RecordBytes)-1:0] record_index_t;

  // The sizes that follow from the size registers, in pages, and where the tables start in DRAM.
  typedef struct packed {
    page_t         dram_pages;
    page_t         dram_frames;
    page_t         nvm_frames;
    page_t         volatile_pages;
    page_t         persistent_pages;
    record_index_t volatile_base;
    record_index_t persistent_base;
    record_index_t owner_base;
  } layout_t;

  // A request that waits to commit.
  typedef struct packed {
    key_t         key;
    page_offset_t first;
    line_offset_t last;
    logic         recount;  // its last line was counted with an earlier piece of the burst
    slot_t        slot;
  } lookup_t;

  typedef enum logic [3:0] {
    VerdictCommit,
    VerdictDecerr,
    VerdictSlverr,
    VerdictWaitFill,   // its entry is being fetched
    VerdictWaitTable,  // its entry is missing, and the table is busy with another
    VerdictWaitLock,   // its media line is being swapped
    VerdictWaitQos,    // it is for the NVM, and its tenant is throttled
    VerdictWaitDram,   // no room in the tier's queue
    VerdictWaitNvm
  } verdict_e;

  // What a requester hears of its oldest lookup. On `retry` its younger lookups are void too.
  typedef struct packed {
    logic  accept;
    logic  retry;
    resp_e resp;  // with `accept`: anything but OKAY means that no medium will answer
    slot_t slot;
  } reply_t;

  typedef struct packed {
    logic   valid;
    logic   nvm;
    logic   write;
    lines_t lines;
  } commit_t;

  // Probes are how the swap unit and software reach the table.
  typedef enum logic [2:0] {
    ProbePeek,   // read, without taking a cache entry
    ProbeTouch,  // read, and bring the stamp up to date
    ProbeRemap,  // set the frame
    ProbePin,
    ProbeUnpin,
    ProbePromoted,  // these two set their mark or cancel the other, unless the page is pinned
    ProbeDemoted
  } probe_op_e;

  typedef struct packed {
    probe_op_e op;
    key_t      key;
    frame_t    frame;
  } probe_t;

  typedef struct packed {
    logic    error;  // no such page, or the controller has stopped
    frame_t  frame;
    logic    pinned;
    counts_t last;
    counts_t now;
  } probe_result_t;

  typedef enum logic [1:0] {
    NotifyNone,
    NotifyAccess,
    NotifyProbe,
    NotifyEvict
  } notify_e;

  // One pass through the counter pipeline.
  typedef struct packed {
    tenant_t tenant;
    logic    store;   // write the result to the cache
    logic    filled;  // start from the record just read from DRAM
    notify_e notify;  // who wants the result
    logic    write;
    lines_t  lines;
  } count_op_t;

  localparam int CacheWays = 4;
  typedef logic [$clog2(CacheWays)-1:0] way_t;

  typedef struct packed {
    logic   valid;
    key_t   key;
    frame_t frame;
  } cache_entry_t;

  // A page has just been accessed.
  typedef struct packed {
    logic      valid;
    logic      epoch;  // lowest bit of the stamp
    logic      persistent;
    logic      nvm;
    logic      write;
    standing_e standing;
    tenant_t   tenant;
    page_t     page;
    counts_t   last;
    counts_t   counts;  // in this epoch, with this access
    lines_t    lines;
  } access_t;

  // ---------------------------------------------------------------------------------------------
  // Swapping

  typedef logic [$clog2(MaxPageBytes/LineBytes):0] progress_t;  // media lines into a page

  // Media lines below `moved` have changed places; those from there up to `locked` are in flight.
  typedef struct packed {
    logic      active;
    page_t     page_a;
    page_t     page_b;
    frame_t    frame_a;
    frame_t    frame_b;
    progress_t moved;
    progress_t locked;
  } swap_state_t;

  typedef enum logic [3:0] {
    PolicyNone,
    PolicyTop,
    PolicyQueue,
    PolicyAdaptive
  } policy_e;

  typedef logic [$clog2(2*MaxPorts*MaxOutstanding):0] in_flight_t;

  // What `adaptive` would do now.
  typedef struct packed {
    logic [MaxPorts-1:0] in_credit;
    logic [15:0]         threshold;  // 0: it promotes nothing
  } outlook_t;

  typedef logic [23:0] epoch_cycles_t;
  typedef logic [25:0] epoch_count_t;
  typedef logic [15:0] swaps_t;

  localparam int TimeFractionBits = 6;
  typedef logic [13+TimeFractionBits:0] mean_time_t;

  typedef struct packed {
    epoch_count_t lines;
    mean_time_t   mean_time;
  } tier_stats_t;

  typedef struct packed {
    epoch_cycles_t cycles;
    tier_stats_t   dram;
    tier_stats_t   nvm;
  } epoch_stats_t;

  // Candidates are ranked by the position of their count's highest set bit.
  localparam int Buckets = 12;
  typedef logic [$clog2(Buckets)-1:0] bucket_t;

  function automatic bucket_t bucket_of(total_t count);
    bucket_of = '0;
    for (int b = 1; b < Buckets; b++) begin
      if (|(count >> b)) bucket_of = bucket_t'(b);
    end
  endfunction

  // ---------------------------------------------------------------------------------------------
  // What software needs to run a policy

  typedef logic [31:0] cycle_t;

  typedef struct packed {
    logic  push;
    logic  cancel;
    page_t page_a;
    page_t page_b;
  } order_t;

  typedef struct packed {
    logic        busy;
    logic        ended;    // a pulse
    logic        refused;  // the last that ended
    swaps_t      waiting;
    logic [15:0] refusals;
  } order_status_t;

  typedef struct packed {
    logic   found;
    page_t  page;
    total_t count;
  } candidate_t;

  typedef struct packed {
    logic       busy;
    candidate_t cold;
    candidate_t hot;
  } candidates_t;

  typedef struct packed {
    count_t      threshold;
    logic        doubling;
    logic        dram;
    logic [16:0] chance;
  } watch_t;

  typedef struct packed {
    logic    valid;
    logic    sampled;
    logic    crossed;
    logic    persistent;
    logic    nvm;
    logic    write;
    tenant_t tenant;
    page_t   page;
    total_t  count;
    cycle_t  cycle;
  } event_t;

  typedef struct packed {
    logic   busy;
    logic   found;
    logic   persistent;
    page_t  page;
    count_t writes;
  } written_t;

  // ---------------------------------------------------------------------------------------------
  // Throttling and scheduling

  localparam int MaxBanks = 16;

  typedef logic [$clog2(MaxBanks)-1:0] bank_t;
  typedef logic [11:0]                 cost_t;   // below one CostUnit, which is 4096
  typedef cost_t [3:0]                 costs_t;  // by {write, whole media line}
  typedef logic [5:0]                  weight_t;
  typedef logic [6:0]                  latency_bin_t;

  // The swap unit is the tenant after the ports.
  function automatic source_t tenant_of(source_t source, source_t ports);
    return is_tenant(source) ? source : ports;
  endfunction

  typedef struct packed {
    logic [7:0]  burst;  // CostUnits
    logic [23:0] rate;   // CostUnits in 2**24 cycles
  } budget_t;

  typedef struct packed {
    logic    limited;
    logic    write_limited;
    logic    paused;
    budget_t budget;
    budget_t write_budget;
  } regulation_t;

  typedef struct packed {
    logic        confined;
    page_t [1:0] first;  // by window: volatile, persistent
    page_t [1:0] beyond;
  } range_t;

  // A request of a tenant or of a swap has committed.
  typedef struct packed {
    logic    valid;
    source_t source;
    logic    nvm;
    logic    write;
    logic    whole;
    lines_t  lines;
  } usage_t;

  // A request has left the scheduler.
  typedef struct packed {
    logic    valid;
    source_t source;
    logic    write;
  } sent_t;

  // A request has entered its port.
  typedef struct packed {
    logic  valid;
    slot_t slot;
  } arrival_t;

  typedef enum logic [1:0] {
    ScheduleOff,
    ScheduleFifo,
    ScheduleReadFirst,
    ScheduleFair
  } schedule_e;

  typedef struct packed {
    schedule_e   mode;
    logic [2:0]  bank_bits;
    logic [2:0]  depth;
    logic [15:0] deadline;
  } schedule_t;

  typedef struct packed {
    logic        valid;
    logic        write;
    logic [13:0] offset;
    logic [31:0] data;
    logic [3:0]  strobes;
  } register_access_t;

  // ---------------------------------------------------------------------------------------------
  // Control

  typedef enum logic [7:0] {
    FaultNone,
    FaultSizes,
    FaultTable,
    FaultCopy,
    FaultMove,
    FaultBlank,  // this and the rest are refusals of the NVM, which a format can end
    FaultDamaged,
    FaultNewer,
    FaultMismatch,
    FaultMedium,
    FaultForeign,
    FaultWraps
  } fault_e;

  // ---------------------------------------------------------------------------------------------
  // Wear leveling

  typedef logic [$bits(addr_t)-LineBits-1:0] media_line_t;
  typedef logic [19:0]                       region_t;
  typedef logic [15:0]                       interval_t;
  typedef logic [55:0]                       moves_t;  // lasts for centuries at full speed

  typedef enum logic [1:0] {
    LevelingOff,
    LevelingPlain,
    LevelingRandomized
  } leveling_e;

  typedef struct packed {
    leveling_e   leveling;
    interval_t   interval;
    logic [23:0] region_lines;
  } wear_settings_t;

  typedef struct packed {
    logic                     sized;  // the next three follow from the present settings
    logic                     legal;
    page_t                    frames;
    logic [$bits(region_t):0] regions;
    logic                     mounted;
    logic                     formatted;
    page_t                    wiped;  // by that format, so far
    fault_e                   refusal;
    logic                     stopped;  // by a media error in a gap move
    logic                     idle;
  } wear_status_t;

endpackage
