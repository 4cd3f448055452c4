// Stops elaboration, with the reason, if the core's parameters are not legal. It holds no logic.
module tandem_check
  import tandem_pkg::*;
  import tandem_wear_pkg::*;
#(
  parameter int          NumPorts       = 2,
  parameter int          DataWidth      = 128,
  parameter int          AddrWidth      = 32,
  parameter int          IdWidth        = 4,
  parameter int          PageBytes      = 4096,
  parameter int          MediaLineBytes = 256,
  parameter logic [63:0] DramBytes      = 64'd16 << 20,
  parameter logic [63:0] NvmBytes       = 64'd48 << 20,
  parameter logic [63:0] PersistBytes   = (NvmBytes >> 3) & ~(64'(PageBytes) - 1),
  parameter logic [63:0] VolatileBase   = 64'd0,
  parameter logic [63:0] PersistBase    = 64'd1 << (AddrWidth - 1),
  parameter int          EpochCycles    = 300_000,
  parameter int          AutoStart      = 1,
  parameter int          AutoFormat     = 1,
  parameter int          NewNvm         = 0,
  parameter int          HasSwap        = 1,
  parameter int          HasWear        = 1,
  parameter int          HasQos         = 1,
  parameter int          Leveling       = HasWear != 0 ? 2 : 0,
  parameter int          GapInterval    = 100,
  parameter int          RegionLines    = 50_000,
  parameter int          Outstanding    = 8,
  parameter int          CacheEntries   = 2048,
  parameter int          MaxSwaps       = 512,
  parameter int          CopyWindow     = 4,
  parameter int          ScheduleWindow = 8,
  parameter int          StampBits      = 16
);

  localparam logic [63:0] Page          = 64'd1 << $clog2(PageBytes);
  localparam logic [63:0] NvmLine       = 64'd1 << $clog2(MediaLineBytes);
  localparam logic [63:0] UsableBytes   = usable_bytes(
      NvmBytes, NvmLine, GapInterval > 0 ? 64'(GapInterval) : 64'd1, 64'(RegionLines)) & -Page;
  localparam logic [63:0] AllPages      = (DramBytes + UsableBytes) / Page;
  localparam logic [63:0] TableBytes    = (AllPages + DramBytes / Page) * 64'(RecordBytes);
  localparam logic [63:0] VolatileBytes = (AllPages * Page - PersistBytes - TableBytes) & -Page;

  function automatic bit power_within(int value, int least, int most);
    return is_power_of_two(64'(value)) && value >= least && value <= most;
  endfunction

  function automatic bit whole_pages(logic [63:0] bytes);
    return bytes % Page == 0;
  endfunction

  function automatic bit device_size(logic [63:0] bytes);
    return whole_pages(bytes) && bytes >= 64'd256 << 10 && bytes <= 64'd512 << 30;
  endfunction

  if (NumPorts < 1 || NumPorts > MaxPorts) begin : gen_bad_num_ports
    $fatal(1, "NumPorts must be 1 to 8");
  end
  if (!power_within(DataWidth, 32, 512)) begin : gen_bad_data_width
    $fatal(1, "DataWidth must be 32, 64, 128, 256 or 512");
  end
  if (AddrWidth < 20 || AddrWidth > 64) begin : gen_bad_addr_width
    $fatal(1, "AddrWidth must be 20 to 64");
  end
  if (IdWidth < 1 || IdWidth > 32) begin : gen_bad_id_width
    $fatal(1, "IdWidth must be 1 to 32");
  end
  if (!power_within(MediaLineBytes, LineBytes, MaxMediaLineBytes)) begin : gen_bad_media_line
    $fatal(1, "MediaLineBytes must be a power of two from 64 to 1024");
  end
  if (!power_within(PageBytes, 512, MaxPageBytes) || PageBytes < MediaLineBytes)
  begin : gen_bad_page
    $fatal(1, "PageBytes must be a power of two from 512 to 65536, at least MediaLineBytes");
  end
  if (!device_size(DramBytes)) begin : gen_bad_dram
    $fatal(1, "DramBytes must be a whole number of pages, from 256 KiB to 512 GiB");
  end
  if (!device_size(NvmBytes)) begin : gen_bad_nvm
    $fatal(1, "NvmBytes must be a whole number of pages, from 256 KiB to 512 GiB");
  end
  if ((DramBytes + NvmBytes) / Page >= 64'd1 << $bits(page_t)) begin : gen_bad_pages
    $fatal(1, "DramBytes and NvmBytes together must be fewer than 2**28 pages: raise PageBytes");
  end
  if (TableBytes > DramBytes) begin : gen_bad_table
    $fatal(1, "DramBytes is too small for the page table: 16 bytes an NVM page, 32 a DRAM page");
  end
  if (!whole_pages(PersistBytes) || PersistBytes > UsableBytes) begin : gen_bad_persist
    $fatal(1, "PersistBytes must be a whole number of pages, at most the NVM's usable %0d bytes",
           UsableBytes);
  end
  if (!whole_pages(VolatileBase) || !fits(VolatileBase, VolatileBytes, AddrWidth))
  begin : gen_bad_volatile_base
    $fatal(1, "VolatileBase must be a page boundary, with the window above it within AddrWidth");
  end
  if (!whole_pages(PersistBase) || !fits(PersistBase, PersistBytes, AddrWidth))
  begin : gen_bad_persist_base
    $fatal(1, "PersistBase must be a page boundary, with the window above it within AddrWidth");
  end
  if (PersistBase >= VolatileBase ? PersistBase - VolatileBase < VolatileBytes :
                                    VolatileBase - PersistBase < PersistBytes)
  begin : gen_bad_overlap
    $fatal(1, "The windows overlap: move PersistBase or VolatileBase, or raise AddrWidth");
  end
  if (EpochCycles < 0 || EpochCycles >= 2 ** $bits(epoch_cycles_t)) begin : gen_bad_epoch
    $fatal(1, "EpochCycles must be below 2**24");
  end
  if (AutoStart < 0 || AutoStart > 1) begin : gen_bad_auto_start
    $fatal(1, "AutoStart must be 0 or 1");
  end
  if (AutoFormat < 0 || AutoFormat > 2) begin : gen_bad_auto_format
    $fatal(1, "AutoFormat must be 0, 1 or 2");
  end
  if (NewNvm < 0 || NewNvm > 1) begin : gen_bad_new_nvm
    $fatal(1, "NewNvm must be 0 or 1");
  end
  if (((HasSwap | HasWear | HasQos) & ~1) != 0) begin : gen_bad_feature
    $fatal(1, "HasSwap, HasWear and HasQos must each be 0 or 1");
  end
  if (HasWear == 0 && Leveling != 0) begin : gen_no_leveler
    $fatal(1, "Leveling must be 0 when HasWear is 0");
  end
  if (Leveling < 0 || Leveling > 2) begin : gen_bad_leveling
    $fatal(1, "Leveling must be 0 (off), 1 (plain) or 2 (randomized)");
  end
  if (GapInterval < 1 || GapInterval >= 2 ** $bits(interval_t)) begin : gen_bad_gap_interval
    $fatal(1, "GapInterval must be 1 to 65535");
  end
  if (RegionLines < 32 || RegionLines >= 2 ** 24 ||
      region_bits(NvmBytes / NvmLine, 64'(RegionLines)) > $bits(region_t))
  begin : gen_bad_region_lines
    $fatal(1, "RegionLines must be 32 to 2**24 - 1, and leave at most 2**20 regions");
  end
  if (!power_within(Outstanding, 2, MaxOutstanding)) begin : gen_bad_outstanding
    $fatal(1, "Outstanding must be a power of two from 2 to 64");
  end
  if (!power_within(CacheEntries, 2 * CacheWays, 65536)) begin : gen_bad_cache
    $fatal(1, "CacheEntries must be a power of two from 8 to 65536");
  end
  if (!power_within(MaxSwaps, 2, 4096)) begin : gen_bad_max_swaps
    $fatal(1, "MaxSwaps must be a power of two from 2 to 4096");
  end
  if (!power_within(CopyWindow, 1, 32)) begin : gen_bad_copy_window
    $fatal(1, "CopyWindow must be a power of two from 1 to 32");
  end
  if (!power_within(ScheduleWindow, 4, MaxOutstanding)) begin : gen_bad_schedule_window
    $fatal(1, "ScheduleWindow must be a power of two from 4 to 64");
  end
  if (StampBits < 3 || StampBits > $bits(stamp_t)) begin : gen_bad_stamp
    $fatal(1, "StampBits must be 3 to 16");
  end

endmodule
