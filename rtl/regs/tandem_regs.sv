// Connects the generated register block to the core, and keeps the state behind its commands.
module tandem_regs
  import tandem_pkg::*;
#(
  parameter int    NumPorts        = 2,
  parameter int    DataWidth       = 128,
  parameter int    PageBytes       = 4096,
  parameter int    MediaLineBytes  = 256,
  parameter int    PageBits        = 15,
  parameter int    Outstanding     = 8,
  parameter int    MaxSwaps        = 512,
  parameter int    ScheduleWindow  = 16,
  parameter int    EpochCycles     = 300_000,
  parameter page_t DramPages       = 4096,
  parameter page_t NvmPages        = 12288,
  parameter page_t PersistentPages = 0,
  parameter int    Leveling        = 2,
  parameter int    GapInterval     = 100,
  parameter int    RegionLines     = 50_000,
  parameter bit    HasEmulator     = 1'b0,
  parameter bit    HasSwap         = 1'b1,
  parameter bit    HasWear         = 1'b1,
  parameter bit    HasQos          = 1'b1
) (
  input  logic          clk_i,
  input  logic          rst_i,
  output logic          irq_o,

  input  logic [15:0]   s_axil_awaddr,
  input  logic [2:0]    s_axil_awprot,
  input  logic          s_axil_awvalid,
  output logic          s_axil_awready,
  input  logic [31:0]   s_axil_wdata,
  input  logic [3:0]    s_axil_wstrb,
  input  logic          s_axil_wvalid,
  output logic          s_axil_wready,
  output logic [1:0]    s_axil_bresp,
  output logic          s_axil_bvalid,
  input  logic          s_axil_bready,
  input  logic [15:0]   s_axil_araddr,
  input  logic [2:0]    s_axil_arprot,
  input  logic          s_axil_arvalid,
  output logic          s_axil_arready,
  output logic [31:0]   s_axil_rdata,
  output logic [1:0]    s_axil_rresp,
  output logic          s_axil_rvalid,
  input  logic          s_axil_rready,

  output page_t         dram_pages_o,
  output page_t         nvm_pages_o,
  output page_t         persistent_pages_o,
  output logic          resized_o,
  input  logic          sized_i,
  input  page_t         volatile_pages_i,
  input  page_t         dram_frames_i,
  output nvm_timing_t   timing_o,

  output logic          start_o,
  output logic          drain_o,
  input  logic          frozen_i,
  input  logic          ready_i,
  input  logic          drained_i,
  input  fault_e        fault_i,

  output policy_e       policy_o,
  output swaps_t        top_o,
  output write_shift_t  write_shift_o,
  output epoch_cycles_t epoch_cycles_o,
  output logic          end_epoch_o,
  input  logic          measured_i,
  input  epoch_stats_t  stats_i,
  input  swaps_t        choice_i,
  input  outlook_t      outlook_i,
  input  logic          swapping_i,

  output order_t        order_o,
  input  order_status_t orders_i,

  output logic          query_valid_o,
  output probe_t        query_o,
  input  logic          query_done_i,
  input  probe_result_t query_result_i,

  output logic          next_written_o,
  input  written_t      written_i,
  output logic [1:0]    next_candidates_o,
  input  candidates_t   candidates_i,

  output watch_t        watch_o,
  output logic          next_event_o,
  input  event_t        event_i,
  input  logic [15:0]   events_lost_i,
  output cycle_t        now_o,

  output wear_settings_t wear_o,
  output logic           format_o,
  input  wear_status_t   wear_i,
  output logic           region_valid_o,
  output region_t        region_o,
  input  logic           region_done_i,
  input  moves_t         region_moves_i,

  output costs_t              costs_o,
  output schedule_t           schedule_o,
  input  logic [NumPorts-1:0] trespass_i,
  output register_access_t    tenants_o,
  input  logic                tenants_answer_i,
  input  logic [31:0]         tenants_data_i,

  // Events to count
  input  logic          tick_i,
  input  commit_t       commit_i,
  input  logic          swapped_i,
  input  logic          fill_i,
  input  logic          retry_i,
  input  logic          cell_write_i
);

  tandem_regblock_pkg::tandem__in_t  hw;
  tandem_regblock_pkg::tandem__out_t sw;

  logic        request, write, read_answer, write_answer;
  logic [15:0] offset;
  logic [31:0] write_data, read_data;
  logic [3:0]  strobes, unused_flags;

  assign s_axil_bresp = RespOkay;
  assign s_axil_rresp = RespOkay;

  tandem_regs_port u_port (
    .locked_i(sw.lock.locked.value), .started_i(frozen_i), .request_o(request), .write_o(write),
    .offset_o(offset), .data_o(write_data), .strobes_o(strobes),
    .answer_i(read_answer || write_answer), .data_i(read_data),
    .refused_o(hw.irq_status.refused.next), .refused_offset_o(hw.refusal.offset.next),
    .refused_locked_o(hw.refusal.locked.next), .*
  );

  tandem_regblock u_block (
    .clk(clk_i), .rst(rst_i), .hwif_in(hw), .hwif_out(sw), .s_cpuif_req(request),
    .s_cpuif_req_is_wr(write), .s_cpuif_addr(offset), .s_cpuif_wr_data(write_data),
    .s_cpuif_wr_biten({{8{strobes[3]}}, {8{strobes[2]}}, {8{strobes[1]}}, {8{strobes[0]}}}),
    .s_cpuif_rd_ack(read_answer), .s_cpuif_rd_data(read_data), .s_cpuif_wr_ack(write_answer),
    .s_cpuif_req_stall_wr(unused_flags[0]), .s_cpuif_req_stall_rd(unused_flags[1]),
    .s_cpuif_rd_err(unused_flags[2]), .s_cpuif_wr_err(unused_flags[3])
  );

  assign tenants_o = '{
    valid: sw.tenants.req, write: write, offset: 14'(offset), data: write_data, strobes: strobes
  };
  assign costs_o = {
    sw.costs.write.whole.value, sw.costs.write.partial.value,
    sw.costs.read.whole.value, sw.costs.read.partial.value
  };
  assign schedule_o = '{
    mode:      schedule_e'(sw.schedule.mode.kind.value),
    bank_bits: sw.schedule.banks.bits.value,
    depth:     sw.schedule.depth.requests.value,
    deadline:  sw.schedule.deadline.cycles.value
  };

  assign hw.tenants.rd_data       = tenants_data_i;
  assign hw.tenants.rd_ack        = tenants_answer_i && !write;
  assign hw.tenants.wr_ack        = tenants_answer_i && write;
  assign hw.trespass.tenants.next = 8'(trespass_i);
  assign hw.irq_status.range.next = |trespass_i;

  assign hw.features.ports.next           = 4'(NumPorts);
  assign hw.features.word_bits.next       = 4'($clog2(DataWidth / 8));
  assign hw.features.media_line_bits.next = 4'($clog2(MediaLineBytes));
  assign hw.features.page_bits.next       = 5'($clog2(PageBytes));
  assign hw.features.outstanding.next     = 7'(Outstanding);
  assign hw.features.swap.next            = HasSwap;
  assign hw.features.emulator.next        = HasEmulator;
  assign hw.features.wear.next            = HasWear;
  assign hw.features.qos.next             = HasQos;
  assign hw.limits.window.next            = 8'(ScheduleWindow);
  assign hw.limits.swaps.next             = 16'(MaxSwaps);

  assign hw.dram_pages_reset                = DramPages;
  assign hw.nvm_pages_reset                 = NvmPages;
  assign hw.persistent_pages_reset          = PersistentPages;
  assign hw.sizes_frozen                    = frozen_i;
  assign hw.size.volatile_window.pages.next = volatile_pages_i;
  assign hw.size.dram_frames.pages.next     = dram_frames_i;
  assign hw.size.nvm_frames.pages.next      = wear_i.frames;

  assign dram_pages_o       = sw.size.dram.pages.value;
  assign nvm_pages_o        = sw.size.nvm.pages.value;
  assign persistent_pages_o = sw.size.persistent.pages.value;
  assign start_o            = sw.command.start.value;
  assign drain_o            = sw.control.drain.value;
  assign policy_o           = policy_e'(sw.policy.kind.value);
  assign top_o              = sw.policy.top.value;
  assign write_shift_o      = sw.policy.write_shift.value;
  assign epoch_cycles_o     = sw.epoch.length.cycles.value;
  assign end_epoch_o        = sw.command.end_epoch.value;

  assign timing_o = '{
    bank_bits:       sw.emulator.banks.bits.value,
    open_cycles:     sw.emulator.open.cycles.value,
    write_cycles:    sw.emulator.write.cycles.value,
    link_cycles:     sw.emulator.link.cycles.value,
    read_line_cost:  sw.emulator.read_line.cost.value,
    write_line_cost: sw.emulator.write_line.cost.value
  };

  assign hw.epoch_cycles_reset          = 24'(EpochCycles);
  assign hw.epoch.elapsed.cycles.next   = stats_i.cycles;
  assign hw.epoch.dram_lines.lines.next = stats_i.dram.lines;
  assign hw.epoch.nvm_lines.lines.next  = stats_i.nvm.lines;
  assign hw.epoch.dram_time.mean.next   = stats_i.dram.mean_time;
  assign hw.epoch.nvm_time.mean.next    = stats_i.nvm.mean_time;
  assign hw.epoch.choice.swaps.next     = choice_i;
  assign hw.adaptive.threshold.next     = outlook_i.threshold;
  assign hw.adaptive.in_credit.next     = outlook_i.in_credit;

  logic query_busy;

  tandem_regs_policy #(.PageBits(PageBits)) u_policy (
    .clk_i, .rst_i, .sw_i(sw), .order_hw_o(hw.order), .query_hw_o(hw.query),
    .written_hw_o(hw.written), .candidates_hw_o(hw.candidates), .events_hw_o(hw.events),
    .query_busy_o(query_busy), .query_refused_o(hw.status.query_refused.next),
    .alarm_o(hw.irq_status.alarm.next), .order_o, .orders_i, .query_valid_o, .query_o,
    .query_done_i, .query_result_i, .written_i, .candidates_i, .watch_o, .event_i, .events_lost_i,
    .now_o
  );

  assign next_written_o          = sw.command.next_written.value;
  assign next_candidates_o       = {sw.command.next_cold.value, sw.command.next_hot.value};
  assign next_event_o            = sw.command.next_event.value;
  assign hw.query_running        = query_busy;
  assign hw.clock.now.cycle.next = now_o;

  moves_t moves_q;
  logic   region_busy;

  assign format_o    = sw.command.format.value;
  assign region_o    = sw.wear.region.index.value;
  assign region_busy = region_valid_o || (sw.command.query_region.value && wear_i.mounted);
  assign wear_o      = '{
    leveling:     leveling_e'(sw.wear.leveling.kind.value),
    interval:     sw.wear.interval.writes.value,
    region_lines: sw.wear.region_lines.lines.value
  };

  assign hw.leveling_reset             = 2'(Leveling);
  assign hw.interval_reset             = 16'(GapInterval);
  assign hw.region_lines_reset         = 24'(RegionLines);
  assign hw.wear.regions.count.next    = wear_i.regions;
  assign hw.wear.wiped.pages.next      = wear_i.wiped;
  assign hw.wear.moves.low.value.next  = moves_q[31:0];
  assign hw.wear.moves.high.value.next = moves_q[55:32];

  always_ff @(posedge clk_i) begin
    resized_o <= !frozen_i && |{
      sw.size.dram.pages.swmod, sw.size.nvm.pages.swmod, sw.size.persistent.pages.swmod,
      sw.wear.leveling.kind.swmod, sw.wear.interval.writes.swmod, sw.wear.region_lines.lines.swmod
    };
    region_valid_o <= region_busy && !region_done_i;
    if (region_done_i) moves_q <= region_moves_i;
    if (rst_i) {region_valid_o, moves_q} <= '0;
  end

  assign hw.status.ready.next           = ready_i;
  assign hw.status.started.next         = frozen_i;
  assign hw.status.drained.next         = drained_i;
  assign hw.status.swapping.next        = swapping_i;
  assign hw.status.order_busy.next      = orders_i.busy;
  assign hw.status.order_refused.next   = orders_i.refused;
  assign hw.status.query_busy.next      = query_busy;
  assign hw.status.fault.next           = fault_i;
  assign hw.status.sized.next           = sized_i;
  assign hw.status.formatted.next       = wear_i.formatted;
  assign hw.status.written_busy.next    = written_i.busy;
  assign hw.status.region_busy.next     = region_busy;
  assign hw.status.candidates_busy.next = candidates_i.busy;

  logic failed_q, drained_q;

  assign hw.irq_status.fault.next   = fault_i != FaultNone && !failed_q;
  assign hw.irq_status.epoch.next   = measured_i;
  assign hw.irq_status.order.next   = orders_i.ended;
  assign hw.irq_status.drained.next = drained_i && !drained_q;
  assign hw.irq_status.events.next  = event_i.valid;

  always_ff @(posedge clk_i) begin
    failed_q  <= fault_i != FaultNone;
    drained_q <= drained_i;
    irq_o     <= sw.irq_status.intr && !rst_i;
  end

  tandem_regs_counters u_counters (
    .clk_i, .rst_i, .snapshot_i(sw.command.snapshot.value), .counters_o(hw.counters),
    .ready_i, .tick_i, .commit_i, .swapped_i, .fill_i, .retry_i, .cell_write_i
  );

  logic unused_fields;
  assign unused_fields = ^{wear_i, s_axil_awprot, s_axil_arprot};

endmodule
