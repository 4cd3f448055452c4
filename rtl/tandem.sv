// The Tandem core: AXI4 ports for the tenants, AXI4-Lite registers, and one media interface for
// each tier. It only wires the stages together; docs/architecture.md follows a request through
// them, and docs/interface.md explains the parameters and the ports.
module tandem
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_host_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_qos_pkg::*;
  import tandem_heat_pkg::*;
  import tandem_policy_pkg::*;
  import tandem_mover_pkg::*;
  import tandem_nvm_pkg::*;
#(
  // verilator lint_off WIDTHEXPAND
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
  parameter int          HasSwap        = 1,
  parameter int          HasWear        = 1,
  parameter int          HasQos         = 1,
  parameter int          Leveling       = HasWear != 0 ? 2 : 0,
  parameter int          GapInterval    = 100,
  parameter int          RegionLines    = 50_000,
  parameter int          Outstanding    = 8,
  parameter int          CacheEntries   = 8192,
  parameter int          MaxSwaps       = 512,
  parameter int          CopyWindow     = 4,
  parameter int          ScheduleWindow = 8,
  parameter int          StampBits      = 16,
  parameter bit          HasEmulator    = 1'b0,
  parameter bit          NvmIsRam       = 1'b0,  // so its noise at power-up is no foreign data
  parameter int          HeatEntries    = default_heat_entries(CacheEntries),
  parameter int          Spares         = HasWear != 0 ? 64 : 0,
  parameter logic [63:0] Endurance      = 64'd10_000_000,
  parameter int          HasMirrors     = HasSwap,
  parameter int          HasLending     = HasSwap & HasWear,
  parameter logic [63:0] MirrorBytes    = 64'd0,
  parameter logic [63:0] LoanBytes      = 64'd0,
  parameter int          NvmBanks       = 16,
  parameter int          NewNvm         = 0
  // verilator lint_on WIDTHEXPAND
) (
  input  logic        clk,
  input  logic        rst,
  input  logic        media_ready,  // both back ends take requests
  input  logic [63:0] seed,         // for the leveler's keys, when the NVM is formatted
  output logic        ready,        // start-up is over, and the core has not failed
  output logic        irq,

  // The tenants, concatenated with port 0 in the low bits
  input  logic [NumPorts*IdWidth-1:0]     s_axi_awid,
  input  logic [NumPorts*AddrWidth-1:0]   s_axi_awaddr,
  input  logic [NumPorts*8-1:0]           s_axi_awlen,
  input  logic [NumPorts*3-1:0]           s_axi_awsize,
  input  logic [NumPorts*2-1:0]           s_axi_awburst,
  input  logic [NumPorts-1:0]             s_axi_awvalid,
  output logic [NumPorts-1:0]             s_axi_awready,
  input  logic [NumPorts*DataWidth-1:0]   s_axi_wdata,
  input  logic [NumPorts*DataWidth/8-1:0] s_axi_wstrb,
  input  logic [NumPorts-1:0]             s_axi_wvalid,
  output logic [NumPorts-1:0]             s_axi_wready,
  output logic [NumPorts*IdWidth-1:0]     s_axi_bid,
  output logic [NumPorts*2-1:0]           s_axi_bresp,
  output logic [NumPorts-1:0]             s_axi_bvalid,
  input  logic [NumPorts-1:0]             s_axi_bready,
  input  logic [NumPorts*IdWidth-1:0]     s_axi_arid,
  input  logic [NumPorts*AddrWidth-1:0]   s_axi_araddr,
  input  logic [NumPorts*8-1:0]           s_axi_arlen,
  input  logic [NumPorts*3-1:0]           s_axi_arsize,
  input  logic [NumPorts*2-1:0]           s_axi_arburst,
  input  logic [NumPorts-1:0]             s_axi_arvalid,
  output logic [NumPorts-1:0]             s_axi_arready,
  output logic [NumPorts*IdWidth-1:0]     s_axi_rid,
  output logic [NumPorts*DataWidth-1:0]   s_axi_rdata,
  output logic [NumPorts*2-1:0]           s_axi_rresp,
  output logic [NumPorts-1:0]             s_axi_rlast,
  output logic [NumPorts-1:0]             s_axi_rvalid,
  input  logic [NumPorts-1:0]             s_axi_rready,

  // The registers
  input  logic [15:0] s_axil_awaddr,
  input  logic [2:0]  s_axil_awprot,
  input  logic        s_axil_awvalid,
  output logic        s_axil_awready,
  input  logic [31:0] s_axil_wdata,
  input  logic [3:0]  s_axil_wstrb,
  input  logic        s_axil_wvalid,
  output logic        s_axil_wready,
  output logic [1:0]  s_axil_bresp,
  output logic        s_axil_bvalid,
  input  logic        s_axil_bready,
  input  logic [15:0] s_axil_araddr,
  input  logic [2:0]  s_axil_arprot,
  input  logic        s_axil_arvalid,
  output logic        s_axil_arready,
  output logic [31:0] s_axil_rdata,
  output logic [1:0]  s_axil_rresp,
  output logic        s_axil_rvalid,
  input  logic        s_axil_rready,

  // DRAM's back end. Its answers are taken in the cycle in which they come.
  output logic                   dram_req_valid,
  input  logic                   dram_req_ready,
  output req_t                   dram_req,
  output logic                   dram_wdata_valid,
  input  logic                   dram_wdata_ready,
  output logic [DataWidth-1:0]   dram_wdata,
  output logic [DataWidth/8-1:0] dram_wstrb,
  output logic                   dram_wlast,
  input  logic                   dram_rsp_valid,
  input  rsp_t                   dram_rsp,
  input  logic [DataWidth-1:0]   dram_rdata,
  input  logic                   dram_ack_valid,
  input  ack_t                   dram_ack,

  // The NVM's
  output logic                   nvm_req_valid,
  input  logic                   nvm_req_ready,
  output req_t                   nvm_req,
  output logic                   nvm_wdata_valid,
  input  logic                   nvm_wdata_ready,
  output logic [DataWidth-1:0]   nvm_wdata,
  output logic [DataWidth/8-1:0] nvm_wstrb,
  output logic                   nvm_wlast,
  input  logic                   nvm_rsp_valid,
  output logic                   nvm_rsp_ready,
  input  rsp_t                   nvm_rsp,
  input  logic [DataWidth-1:0]   nvm_rdata,
  input  logic                   nvm_ack_valid,
  output logic                   nvm_ack_ready,
  input  ack_t                   nvm_ack,
  input  logic                   nvm_cell_write,  // no later than the answer that it belongs to
  input  addr_t                  nvm_cell_addr,
  output nvm_timing_t            nvm_timing       // for the emulator
);

  localparam cfg_t Cfg = completed('{
    NumPorts: NumPorts, DataWidth: DataWidth, AddrWidth: AddrWidth, IdWidth: IdWidth,
    PageBytes: PageBytes, MediaLineBytes: MediaLineBytes, DramBytes: DramBytes, NvmBytes: NvmBytes,
    PersistBytes: PersistBytes, VolatileBase: VolatileBase, PersistBase: PersistBase,
    EpochCycles: EpochCycles, AutoStart: AutoStart, AutoFormat: AutoFormat, NewNvm: NewNvm,
    HasSwap: HasSwap, HasWear: HasWear, HasQos: HasQos, Leveling: Leveling,
    GapInterval: GapInterval, RegionLines: RegionLines, Outstanding: Outstanding,
    CacheEntries: CacheEntries, HeatEntries: HeatEntries, MaxSwaps: MaxSwaps,
    CopyWindow: CopyWindow, ScheduleWindow: ScheduleWindow, StampBits: StampBits,
    Spares: Spares, Endurance: Endurance, HasEmulator: HasEmulator, NvmIsRam: NvmIsRam,
    HasMirrors: HasMirrors, HasLending: HasLending, MirrorBytes: MirrorBytes, LoanBytes: LoanBytes,
    NvmBanks: NvmBanks, default: '0
  });

  tandem_check #(.Cfg(Cfg)) u_check ();

  // The requesters of lookups: the ports' channels, and then these.
  localparam int Channels = 2 * NumPorts, ByZeros = Channels, ByTable = Channels + 1;

  // The sources of the core's own requests. For write data, they follow the ports.
  localparam int OfTable = 0, OfHeat = 1, OfCopy = 2, OfNvm = 3;

  // The state of the whole core
  control_t control;
  layout_t  fixed_layout, layout;  // without loans, and with them
  logic     sizes_legal, mount, clear, table_fatal;
  logic     table_cleared, heat_cleared, qos_cleared;
  logic     table_idle, commit_idle, heat_idle, tiers_idle, mover_idle;

  // The registers, to and from each stage
  run_orders_t      run_orders;
  run_status_t      run_status;
  sizes_t           sizes;
  table_status_t    table_status;
  heat_settings_t   heat_settings;
  heat_status_t     heat_status;
  policy_settings_t policy_settings;
  policy_status_t   policy_status;
  share_t           share;
  mirror_status_t   mirrors;
  chunk_order_t     chunk_order;
  loan_status_t     loan_status;
  zero_line_t       zero_line;
  zeroed_line_t     zeroed_line;
  nvm_settings_t    nvm_settings;
  nvm_status_t      nvm_status;
  register_access_t qos_access;
  register_answer_t qos_answer;
  costs_t           costs;
  cycle_t           now;

  // The fabric
  bus_t                   bus;
  answered_t              answered;
  logic [DataWidth-1:0]   rsp_data, fetch_data[NumPorts+4];
  logic [DataWidth/8-1:0] fetch_strb[NumPorts+4];
  logic [2:0]             own_valid, own_ready;
  req_t                   own_reqs[3];
  req_t [1:0]             reqs;
  logic [1:0]             push;
  room_t [1:0]            rooms;
  logic                   copy_nvm, dram_full, dram_busy, yield, mirror_error;

  // -- host ---------------------------------------------------------------------------------------

  logic [Channels-1:0] lookup_soon;
  logic [ByTable:0]    lookup_valid, lookup_grant;
  lookup_t             lookups[ByTable+1];
  reply_t              replies[ByTable+1];
  arrival_t            read_arrivals[NumPorts], write_arrivals[NumPorts];

  tandem_host #(.Cfg(Cfg)) u_host (
    .clk_i(clk), .rst_i(rst), .failed_i(control.failed), .lookup_soon_o(lookup_soon),
    .lookup_valid_o(lookup_valid[Channels-1:0]), .lookups_o(lookups[0:Channels-1]),
    .lookup_grant_i(lookup_grant[Channels-1:0]), .replies_i(replies[0:Channels-1]),
    .read_arrivals_o(read_arrivals), .write_arrivals_o(write_arrivals),
    .bus_i(bus), .rsp_data_i(rsp_data), .fetch_data_o(fetch_data[0:NumPorts-1]),
    .fetch_strb_o(fetch_strb[0:NumPorts-1]), .*
  );

  // -- translate ----------------------------------------------------------------------------------

  key_t                  key;
  translation_t          translation;
  req_t                  entry_req;
  outcome_t              outcome;
  logic [Cfg.Misses-1:0] misses;
  table_call_t           calls[5];  // the mover's four, and heat's
  table_answer_t         answers[5];

  tandem_translate_layout #(.Cfg(Cfg)) u_layout (
    .clk_i(clk), .sizes_i(sizes), .nvm_frames_i(nvm_status.mount.frames),
    .layout_o(fixed_layout), .legal_o(sizes_legal)
  );

  tandem_translate #(.Cfg(Cfg), .Clients(5)) u_translate (
    .clk_i(clk), .rst_i(rst), .layout_i(layout), .clear_i(clear), .cleared_o(table_cleared),
    .idle_o(table_idle), .fatal_o(table_fatal), .status_o(table_status),
    .key_i(key), .translation_o(translation), .entry_req_o(entry_req), .outcome_i(outcome),
    .misses_o(misses), .calls_i(calls), .answers_o(answers),
    .lookup_valid_o(lookup_valid[ByTable]), .lookup_o(lookups[ByTable]),
    .lookup_grant_i(lookup_grant[ByTable]), .reply_i(replies[ByTable]),
    .req_valid_o(own_valid[OfTable]), .req_ready_i(own_ready[OfTable]), .req_o(own_reqs[OfTable]),
    .bus_i(bus), .rsp_data_i(rsp_data), .fetch_data_o(fetch_data[NumPorts+OfTable]),
    .fetch_strb_o(fetch_strb[NumPorts+OfTable])
  );

  // -- commit and qos -----------------------------------------------------------------------------

  commit_t             commit;
  setbacks_t           setbacks;
  usage_t              usage;
  sent_t               sent;
  range_t              ranges[NumPorts];
  weight_t             weights[NumPorts+1];
  swap_state_t         swap;
  zero_order_t         zero;
  loan_state_t         loans;
  room_t               heat_room, heat_write_room;
  logic [Channels-1:0] open, throttled;
  logic [NumPorts-1:0] violation;
  logic                zeroing, swap_open, swap_wanting, bypassed;

  tandem_commit #(.Cfg(Cfg), .Own(3)) u_commit (
    .clk_i(clk), .rst_i(rst), .control_i(control), .layout_i(layout), .idle_o(commit_idle),
    .lookup_soon_i(lookup_soon), .lookup_valid_i(lookup_valid), .lookups_i(lookups),
    .lookup_grant_o(lookup_grant), .replies_o(replies),
    .key_o(key), .translation_i(translation), .entry_req_i(entry_req), .outcome_o(outcome),
    .misses_i(misses), .swap_i(swap), .zeroing_i(zeroing), .zero_o(zero), .loans_i(loans),
    .share_i(share), .suspect_i(mirrors.suspect), .bypassed_o(bypassed),
    .ranges_i(ranges), .open_i(open), .throttled_o(throttled), .violation_o(violation),
    .usage_o(usage), .heat_room_i(heat_room), .heat_write_room_i(heat_write_room),
    .commit_o(commit), .setbacks_o(setbacks), .own_valid_i(own_valid), .own_ready_o(own_ready),
    .own_nvm_i(3'(copy_nvm) << OfCopy), .own_reqs_i(own_reqs), .rooms_i(rooms),
    .dram_full_i(dram_full), .yield_i(yield), .push_o(push), .reqs_o(reqs)
  );

  tandem_qos #(.Cfg(Cfg)) u_qos (
    .clk_i(clk), .rst_i(rst), .cleared_o(qos_cleared), .access_i(qos_access), .answer_o(qos_answer),
    .costs_i(costs), .ranges_o(ranges), .open_o(open), .throttled_i(throttled), .usage_i(usage),
    .swap_open_o(swap_open), .swap_waiting_i(swap_wanting),
    .reorders_i(nvm_settings.schedule.mode inside {ScheduleReadFirst, ScheduleFair}),
    .weights_o(weights), .sent_i(sent), .arrivals_i(read_arrivals), .bus_i(bus)
  );

  // -- heat, policy and mover ---------------------------------------------------------------------

  counted_t     counted;
  searches_t    searches;
  found_t       hot, cold;
  probe_t       mark;
  swap_order_t  swap_order;
  swap_status_t swap_status;
  mark_order_t  mark_order;
  mark_status_t marks;
  logic         tick, counted_tick, postpone, marked, swapped;

  tandem_heat #(.Cfg(Cfg)) u_heat (
    .clk_i(clk), .rst_i(rst), .control_i(control), .layout_i(layout), .cleared_o(heat_cleared),
    .idle_o(heat_idle), .settings_i(heat_settings), .now_i(now), .status_o(heat_status),
    .commit_i(commit), .dram_busy_i(dram_busy), .room_o(heat_room), .write_room_o(heat_write_room),
    .counted_o(counted), .tick_i(tick), .tick_o(counted_tick), .postpone_o(postpone),
    .searches_i(searches), .hot_o(hot), .cold_o(cold), .mark_i(mark), .marked_o(marked),
    .call_o(calls[4]), .answer_i(answers[4]),
    .req_valid_o(own_valid[OfHeat]), .req_ready_i(own_ready[OfHeat]), .req_o(own_reqs[OfHeat]),
    .bus_i(bus), .rsp_data_i(rsp_data), .fetch_data_o(fetch_data[NumPorts+OfHeat]),
    .fetch_strb_o(fetch_strb[NumPorts+OfHeat])
  );

  tandem_policy #(.Cfg(Cfg)) u_policy (
    .clk_i(clk), .rst_i(rst), .control_i(control), .settings_i(policy_settings),
    .status_o(policy_status), .commit_i(commit), .answered_i(answered), .idle_o(tiers_idle),
    .tick_o(tick), .counted_tick_i(counted_tick), .postpone_i(postpone), .counted_i(counted),
    .sampled_i(heat_status.sampling.peak), .searches_o(searches), .hot_i(hot), .cold_i(cold),
    .mark_o(mark), .marked_i(marked), .swap_o(swap_order), .swap_i(swap_status)
  );

  tandem_mover #(.Cfg(Cfg)) u_mover (
    .clk_i(clk), .rst_i(rst), .control_i(control), .idle_o(mover_idle),
    .layout_i(fixed_layout), .layout_o(layout), .swapped_o(swapped),
    .halt_i(nvm_status.health.exposed), .zero_line_i(zero_line), .zeroed_line_o(zeroed_line),
    .order_i(swap_order), .status_o(swap_status), .swap_o(swap), .open_i(swap_open),
    .wanting_o(swap_wanting), .zero_i(zero), .zeroing_o(zeroing),
    .lookup_valid_o(lookup_valid[ByZeros]), .lookup_o(lookups[ByZeros]),
    .lookup_grant_i(lookup_grant[ByZeros]), .reply_i(replies[ByZeros]),
    .mirror_error_i(mirror_error || bypassed), .mirrors_o(mirrors), .chunk_i(chunk_order),
    .loan_status_o(loan_status), .loans_o(loans), .mark_o(mark_order), .marks_i(marks),
    .calls_o(calls[0:3]), .answers_i(answers[0:3]),
    .req_valid_o(own_valid[OfCopy]), .req_ready_i(own_ready[OfCopy]), .req_nvm_o(copy_nvm),
    .req_o(own_reqs[OfCopy]), .bus_i(bus), .rsp_data_i(rsp_data),
    .fetch_data_o(fetch_data[NumPorts+OfCopy])
  );

  assign fetch_strb[NumPorts+OfCopy] = '0;

  // -- nvm and fabric -----------------------------------------------------------------------------

  req_t  scheduled;
  part_t part;
  rsp_t  word;
  ack_t  part_ack;
  logic  scheduled_push, scheduled_room, part_valid, word_valid, word_ready;
  logic  part_ack_valid, part_ack_ready, pause_fetch;

  tandem_nvm #(.Cfg(Cfg)) u_nvm (
    .clk_i(clk), .rst_i(rst), .seed_i(seed), .mount_i(mount), .failed_i(control.failed),
    .settings_i(nvm_settings), .pages_i(sizes.nvm), .persistent_pages_i(layout.persistent_pages),
    .status_o(nvm_status), .mark_i(mark_order), .marks_o(marks),
    .push_i(push[1]), .req_i(reqs[1]), .room_o(rooms[1]),
    .costs_i(costs), .weights_i(weights), .write_arrivals_i(write_arrivals), .sent_o(sent),
    .room_i(scheduled_room), .push_o(scheduled_push), .req_o(scheduled),
    .part_valid_o(part_valid), .part_o(part),
    .masked_word_i(nvm_wdata_valid && !(&nvm_wstrb)), .rsp_valid_i(nvm_rsp_valid),
    .rsp_ready_o(nvm_rsp_ready), .rsp_i(nvm_rsp), .rsp_data_i(nvm_rdata),
    .ack_valid_i(nvm_ack_valid), .ack_ready_o(nvm_ack_ready), .ack_i(nvm_ack),
    .cell_write_i(nvm_cell_write), .cell_addr_i(nvm_cell_addr),
    .rsp_valid_o(word_valid), .rsp_ready_i(word_ready), .rsp_o(word),
    .ack_valid_o(part_ack_valid), .ack_ready_i(part_ack_ready), .ack_o(part_ack),
    .pause_fetch_o(pause_fetch), .bus_i(bus), .fetch_data_o(fetch_data[NumPorts+OfNvm]),
    .fetch_strb_o(fetch_strb[NumPorts+OfNvm])
  );

  tandem_fabric #(.Cfg(Cfg), .Sources(NumPorts + 4)) u_fabric (
    .clk_i(clk), .rst_i(rst), .dram_push_i(push[0]), .dram_req_i(reqs[0]), .twin_i(&push),
    .dram_room_o(rooms[0]), .dram_full_o(dram_full), .dram_busy_o(dram_busy), .yield_o(yield),
    .nvm_push_i(scheduled_push), .nvm_req_i(scheduled), .nvm_part_valid_i(part_valid),
    .nvm_part_i(part), .nvm_room_o(scheduled_room), .nvm_rsp_valid_i(word_valid),
    .nvm_rsp_ready_o(word_ready), .nvm_rsp_i(word), .nvm_ack_valid_i(part_ack_valid),
    .nvm_ack_ready_o(part_ack_ready), .nvm_ack_i(part_ack),
    .bus_o(bus), .rsp_data_o(rsp_data), .fetch_data_i(fetch_data), .fetch_strb_i(fetch_strb),
    .pause_fetch_i(pause_fetch), .answered_o(answered), .mirror_error_o(mirror_error), .*
  );

`ifndef SYNTHESIS
  tandem_media_contract #(.DataWidth(DataWidth), .MediaLineBytes(MediaLineBytes)) u_dram_contract (
    .clk_i(clk), .rst_i(rst), .req_valid_i(dram_req_valid), .req_ready_i(dram_req_ready),
    .req_i(dram_req), .wdata_valid_i(dram_wdata_valid), .wdata_ready_i(dram_wdata_ready),
    .wdata_i(dram_wdata), .wstrb_i(dram_wstrb), .wlast_i(dram_wlast), .rsp_i(dram_rsp_valid),
    .rsp_last_i(dram_rsp.last), .ack_i(dram_ack_valid)
  );
  tandem_media_contract #(.DataWidth(DataWidth), .MediaLineBytes(MediaLineBytes)) u_nvm_contract (
    .clk_i(clk), .rst_i(rst), .req_valid_i(nvm_req_valid), .req_ready_i(nvm_req_ready),
    .req_i(nvm_req), .wdata_valid_i(nvm_wdata_valid), .wdata_ready_i(nvm_wdata_ready),
    .wdata_i(nvm_wdata), .wstrb_i(nvm_wstrb), .wlast_i(nvm_wlast),
    .rsp_i(nvm_rsp_valid && nvm_rsp_ready), .rsp_last_i(nvm_rsp.last),
    .ack_i(nvm_ack_valid && nvm_ack_ready)
  );
`endif

  // -- control and regs ---------------------------------------------------------------------------

  assign ready = control.ready;

  tandem_control #(.AutoStart(AutoStart != 0)) u_control (
    .clk_i(clk), .rst_i(rst), .media_ready_i(media_ready), .control_o(control),
    .orders_i(run_orders), .status_o(run_status), .sizes_legal_i(sizes_legal), .mount_o(mount),
    .nvm_i(nvm_status), .clear_o(clear),
    .cleared_i(table_cleared && heat_cleared && qos_cleared),
    .idle_i(table_idle && commit_idle && heat_idle && tiers_idle && mover_idle),
    .table_error_i(answered.table_error || table_fatal)
  );

  tandem_regs #(.Cfg(Cfg)) u_regs (
    .clk_i(clk), .rst_i(rst), .irq_o(irq), .now_o(now), .run_o(run_orders), .run_i(run_status),
    .sizes_o(sizes), .layout_i(layout), .table_i(table_status),
    .heat_o(heat_settings), .heat_i(heat_status), .policy_o(policy_settings),
    .policy_i(policy_status), .swap_i(swap_status), .swapped_i(swapped), .zero_line_o(zero_line),
    .share_o(share), .mirrors_i(mirrors), .dram_error_i(answered.dram_error),
    .chunk_o(chunk_order), .loans_i(loan_status),
    .free_i(marks.free),
    .zeroed_line_i(zeroed_line), .nvm_o(nvm_settings), .nvm_i(nvm_status),
    .timing_o(nvm_timing), .costs_o(costs), .qos_o(qos_access), .qos_i(qos_answer),
    .violation_i(violation), .commit_i(commit), .setbacks_i(setbacks),
    .cell_write_i(nvm_cell_write), .*
  );

endmodule
