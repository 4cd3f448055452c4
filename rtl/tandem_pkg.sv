// What the whole core shares: its configuration, and the media interface. Each stage's own types
// are in the package of its folder.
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

  typedef logic [39:0]                                  addr_t;         // of a byte in a medium
  typedef logic [27:0]                                  page_t;         // page or frame number
  typedef logic [$clog2(MaxPageBytes)-1:0]              page_offset_t;  // byte within a page
  typedef logic [$clog2(MaxMediaLineBytes)-1:0]         line_offset_t;  // byte within a media line
  typedef logic [$clog2(MaxMediaLineBytes/4)-1:0]       beat_t;         // word within a request
  typedef logic [$clog2(MaxMediaLineBytes/LineBytes):0] lines_t;        // those of one request
  typedef logic [$clog2(MaxPorts)-1:0]                  tenant_t;
  typedef logic [31:0]                                  cycle_t;

  // The persistent window is freed and lent in chunks: the smallest of which so many cover it.
  localparam int Chunks = 32;

  typedef logic [$clog2(Chunks)-1:0] chunk_t;
  typedef logic [Chunks-1:0]         chunks_t;  // a set

  // Bits needed to index n things; never zero, so that it can size a vector.
  function automatic int index_bits(int n);
    return n > 1 ? $clog2(n) : 1;
  endfunction

  function automatic int clamp(int value, int least, int most);
    return value < least ? least : value > most ? most : value;
  endfunction

  function automatic bit is_power_of_two(longint n);
    return n > 0 && (n & (n - 1)) == 0;
  endfunction

  // Does a range of bytes lie within an address space of this width?
  function automatic bit fits(logic [63:0] base, logic [63:0] bytes, int width);
    return 65'(base) < 65'd1 << width && 65'(base) + 65'(bytes) <= 65'd1 << width;
  endfunction

  // ---------------------------------------------------------------------------------------------
  // The configuration

  typedef struct packed {
    // The parameters of `tandem`, which docs/interface.md explains.
    int          NumPorts, DataWidth, AddrWidth, IdWidth, PageBytes, MediaLineBytes;
    logic [63:0] DramBytes, NvmBytes, PersistBytes, VolatileBase, PersistBase;
    int          EpochCycles, AutoStart, AutoFormat, NewNvm, HasSwap, HasWear, HasQos;
    int          Leveling, GapInterval, RegionLines;
    int          Outstanding, CacheEntries, HeatEntries, MaxSwaps, CopyWindow, ScheduleWindow;
    int          StampBits, Spares, NvmBanks;
    logic [63:0] Endurance;
    int          HasMirrors, HasLending;
    logic [63:0] MirrorBytes, LoanBytes;
    bit          HasEmulator, NvmIsRam;

    // What `completed` derives from them.
    int PageBits;      // of a page or frame number; all ones is beyond every window
    int LineAddrBits;  // of the number of a media line in the NVM
    int RegionBits;    // of the number of a Start-Gap region
    int Misses;        // of the table's cache, in flight at once
    int QueueDepth;    // of each tier's queue
    int Reserved;      // entries of that queue which only Tandem's own requests may take
  } cfg_t;

  // A record of counts is three times as wide as an entry, so a large cache has fewer of them.
  function automatic int default_heat_entries(int cache_entries);
    return clamp(2048, cache_entries / 4, cache_entries);
  endfunction

  // A device is halved until no region has more than `region_lines`.
  function automatic int region_bits(longint lines, longint region_lines);
    region_bits = 0;
    while (lines >> region_bits > region_lines && region_bits < 63) region_bits++;
  endfunction

  function automatic cfg_t completed(cfg_t cfg);
    logic [63:0] lines = cfg.NvmBytes >> $clog2(cfg.MediaLineBytes);
    cfg.PageBits     = $clog2((cfg.DramBytes + cfg.NvmBytes) >> $clog2(cfg.PageBytes));
    cfg.LineAddrBits = $clog2(lines + 1);
    cfg.RegionBits   = clamp(region_bits(lines, 64'(cfg.RegionLines)), 1, 30);
    cfg.Misses       = clamp(2 ** $clog2(cfg.NumPorts) * cfg.Outstanding / 2, 2, MaxOutstanding);
    // A swap has two requests for each line in flight. A port's NVM reads alone never fill the
    // queue, so its DRAM reads can always pass them.
    cfg.Reserved     = 2 + 2 * cfg.CopyWindow;
    cfg.QueueDepth   = 2 ** $clog2(cfg.Outstanding + 2 * cfg.Reserved);
    return cfg;
  endfunction

  // For a block that is built by itself.
  localparam cfg_t DefaultCfg = completed('{
    NumPorts: 2, DataWidth: 128, AddrWidth: 32, IdWidth: 4, PageBytes: 4096, MediaLineBytes: 256,
    DramBytes: 64'd16 << 20, NvmBytes: 64'd48 << 20, PersistBytes: 64'd6 << 20,
    PersistBase: 64'd1 << 31, EpochCycles: 300_000, AutoStart: 1, AutoFormat: 1, HasSwap: 1,
    HasWear: 1, HasQos: 1, Leveling: 2, GapInterval: 100, RegionLines: 50_000, Outstanding: 8,
    CacheEntries: 8192, HeatEntries: 2048, MaxSwaps: 512, CopyWindow: 4, ScheduleWindow: 8,
    StampBits: 16, Spares: 64, Endurance: 64'd10_000_000, HasMirrors: 1, HasLending: 1,
    NvmBanks: 16, default: '0
  });

  // ---------------------------------------------------------------------------------------------
  // Start-up, draining and faults

  typedef struct packed {
    logic ready;          // the pin of that name
    logic failed;         // every request is answered SLVERR
    logic serve_tenants;  // their requests are looked up, and swaps start
    logic serve_core;     // so are the core's own, which go on in a drain
    logic draining;
  } control_t;

  typedef enum logic [7:0] {
    FaultNone,
    FaultSizes,
    FaultTable,
    FaultRecords = 8'd4,
    FaultBlank,  // from this to FaultWraps, refusals of the NVM, which a format can end
    FaultDamaged,
    FaultNewer,
    FaultMismatch,
    FaultMedium,
    FaultForeign,
    FaultWraps,
    FaultPoison
  } fault_e;

  // As the registers have it.
  typedef struct packed {
    logic start;
    logic drain;
    logic format;   // the NVM; a pulse
    logic resized;  // a size or a wear setting has been written; a pulse
  } run_orders_t;

  typedef struct packed {
    logic   started;  // the sizes are frozen
    logic   sized;    // the layout follows from them
    logic   ready;
    logic   drained;
    fault_e fault;
  } run_status_t;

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

  // ---------------------------------------------------------------------------------------------
  // The media interface: req and write words go down, rsp (with a read word) and ack come back.
  // tandem_media_contract has its rules, and docs/back-ends.md explains them.

  typedef logic [3:0] source_t;  // 0..MaxPorts-1 are the tenants
  localparam source_t SourceCopy  = source_t'(MaxPorts);
  localparam source_t SourceTable = source_t'(MaxPorts + 1);
  localparam source_t SourceWear  = source_t'(MaxPorts + 2);
  localparam source_t SourceGroup = source_t'(MaxPorts + 3);  // tenants' writes, combined
  localparam source_t SourceHeat  = source_t'(MaxPorts + 4);
  localparam source_t SourceZero  = source_t'(MaxPorts + 5);  // the zeros of a page's first write
  localparam source_t SourceClear = source_t'(MaxPorts + 6);  // the table's, at start-up

  function automatic logic is_tenant(source_t source);
    return source < SourceCopy;
  endfunction

  typedef logic [$clog2(MaxOutstanding)-1:0] slot_t;  // where in its source's buffer the data is

  typedef struct packed {
    source_t source;
    slot_t   slot;
  } tag_t;

  // Whose budget a request is charged to: a tenant's, or as SourceCopy the swap unit's. The slot of
  // a write of zeros begins with the tenant that it is for.
  function automatic source_t payer_of(tag_t tag);
    return tag.source == SourceZero ? source_t'(tag.slot >> $bits(slot_t) - $bits(tenant_t)) :
                                      tag.source;
  endfunction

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

  // The emulator's. Times are in cycles, and line costs in sixteenths of a cycle for LineBytes.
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

endpackage
