// The Tandem core: AXI4 ports for the tenants, AXI4-Lite registers, and one media interface (see
// tandem_pkg) for each tier. It only wires the stages together; docs/architecture.md follows a
// request through them, and docs/integration.md explains the parameters.
module tandem
  import tandem_pkg::*;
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
  parameter int          StampBits      = 16,
  parameter bit          HasEmulator    = 1'b0,
  parameter bit          NvmIsRam       = 1'b0   // so its noise at power-up is no foreign data
  // verilator lint_on WIDTHEXPAND
) (
  input  logic        clk,
  input  logic        rst,
  input  logic        media_ready,
  input  logic [63:0] seed,
  output logic        ready,
  output logic        irq,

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

  // DRAM's answers are taken in the cycle in which they come.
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
  output nvm_timing_t            nvm_timing
);

  tandem_check #(
    .NumPorts(NumPorts), .DataWidth(DataWidth), .AddrWidth(AddrWidth), .IdWidth(IdWidth),
    .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes), .DramBytes(DramBytes),
    .NvmBytes(NvmBytes), .PersistBytes(PersistBytes), .VolatileBase(VolatileBase),
    .PersistBase(PersistBase), .EpochCycles(EpochCycles), .AutoStart(AutoStart),
    .AutoFormat(AutoFormat), .NewNvm(NewNvm), .Leveling(Leveling), .GapInterval(GapInterval),
    .RegionLines(RegionLines), .HasSwap(HasSwap), .HasWear(HasWear), .HasQos(HasQos),
    .Outstanding(Outstanding), .CacheEntries(CacheEntries), .MaxSwaps(MaxSwaps),
    .CopyWindow(CopyWindow), .ScheduleWindow(ScheduleWindow), .StampBits(StampBits)
  ) u_check ();

  localparam int    StrbWidth    = DataWidth / 8;
  localparam page_t DramPages    = page_t'(DramBytes >> $clog2(PageBytes));
  localparam page_t NvmPages     = page_t'(NvmBytes >> $clog2(PageBytes));
  // The tables take at least a page, so all ones is never a page's number.
  localparam int    PageBits     = $clog2(int'(DramPages) + int'(NvmPages));
  localparam int    LineAddrBits = $clog2((NvmBytes >> $clog2(MediaLineBytes)) + 1);
  localparam int    RegionBits   = index_bits(
      2 ** tandem_wear_pkg::region_bits(NvmBytes >> $clog2(MediaLineBytes), 64'(RegionLines)));

  // The table's clients. The first four are the swap unit's.
  localparam int ByHot = 0, ByCold = 1, ByMarks = 2, ByEngine = 3;
  localparam int ByRefresh = 4, ByQuery = 5, ByWritten = 6, ProbeClients = 7;

  // The table has two requests in flight at most, and a swap two for each place in its window.
  localparam int Reserved = 2 + 2 * CopyWindow;

  // A port's NVM reads alone never fill the queue, so its DRAM reads can always pass them.
  localparam int QueueDepth = 2 ** $clog2(Outstanding + 2 * Reserved);

  // Control
  page_t   dram_pages, nvm_pages, persistent_pages;
  layout_t layout;
  fault_e  fault;
  logic    resized, sized, sizes_legal, start, frozen, mount, clear, cleared;
  logic    drain, drained, failed, table_damaged;
  logic    serve_probes, serve_tenants, table_error, copy_error, map_idle, media_idle, swapping;

  // Requests, and the buses that carry their data and answers
  logic [2*NumPorts-1:0] lookup_valid, lookup_grant;
  lookup_t               lookups[2*NumPorts];
  reply_t                replies[2*NumPorts];
  logic [1:0]            push, room, senior_room, read_done, write_done;
  req_t                  req, copy_req;
  logic                  yield, copy_valid, copy_ready, copy_nvm, rsp_valid, ack_valid, fetch_valid;
  rsp_t                  rsp;
  ack_t                  ack;
  fetch_t                fetch;
  logic [DataWidth-1:0]  rsp_data, port_data[NumPorts], copy_data, table_data, wear_data;
  logic [StrbWidth-1:0]  port_strb[NumPorts], table_strb;

  // Counting and swapping
  logic [ProbeClients-1:0] probe_valid, probe_enable, probe_done;
  probe_t                  probes[ProbeClients];
  probe_result_t           probe_result;
  commit_t                 commit;
  access_t                 access;
  stamp_t                  stamp, last_stamp;
  epoch_cycles_t           epoch_cycles;
  epoch_stats_t            stats;
  in_flight_t [1:0]        in_flight;
  logic [2*NumPorts-1:0]   backlog;
  outlook_t                outlook;
  policy_e                 policy;
  swaps_t                  top, choice;
  write_shift_t            write_shift;
  swap_state_t             swap;
  logic                    tick, measured, end_epoch, fill, retry, swapped;

  // A policy in software
  order_t        order;
  order_status_t orders;
  written_t      written;
  candidates_t   candidates;
  watch_t        watch;
  event_t        oldest_event;
  cycle_t        now;
  logic [15:0]   events_lost;
  logic [1:0]    next_candidates;
  logic          next_written, next_event;

  // Wear leveling
  wear_settings_t wear_settings;
  wear_status_t   wear;
  req_t           leveled_req;
  region_t        region;
  moves_t         region_moves;
  logic           format, wear_byte, leveled_push, leveled_room, region_valid, region_done;

  // Throttling and scheduling
  logic [2*NumPorts-1:0] open, throttled;
  logic [NumPorts-1:0]   trespass;
  register_access_t      tenant_access;
  logic [31:0]           tenant_data;
  range_t                ranges[NumPorts];
  arrival_t              read_arrivals[NumPorts], write_arrivals[NumPorts];
  costs_t                costs;
  schedule_t             schedule;
  usage_t                usage;
  req_t                  scheduled_req;
  part_t                 scheduled_part;
  ack_t                  part_ack;
  logic monitors_ready, tenant_answer, swap_open, swap_wanting, scheduled_push, scheduled_step;
  logic scheduled_room, part_ack_valid, part_ack_ready;

  // A drain holds back planning and the stamp walk; a running swap and software's queries go on.
  assign probe_enable = serve_tenants ? '1 :
                        ~ProbeClients'(1 << ByHot | 1 << ByCold | 1 << ByMarks | 1 << ByRefresh);

  for (genvar p = 0; p < NumPorts; p++) begin : gen_port
    tandem_host #(
      .AddrWidth(AddrWidth), .DataWidth(DataWidth), .IdWidth(IdWidth), .Outstanding(Outstanding),
      .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes), .PageBits(PageBits),
      .VolatileBase(VolatileBase), .PersistBase(PersistBase), .Source(source_t'(p))
    ) u_host (
      .clk_i(clk), .rst_i(rst), .failed_i(failed),
      .awid_i(s_axi_awid[p*IdWidth+:IdWidth]), .awaddr_i(s_axi_awaddr[p*AddrWidth+:AddrWidth]),
      .awlen_i(s_axi_awlen[p*8+:8]), .awsize_i(s_axi_awsize[p*3+:3]),
      .awburst_i(s_axi_awburst[p*2+:2]), .awvalid_i(s_axi_awvalid[p]), .awready_o(s_axi_awready[p]),
      .wdata_i(s_axi_wdata[p*DataWidth+:DataWidth]), .wstrb_i(s_axi_wstrb[p*StrbWidth+:StrbWidth]),
      .wvalid_i(s_axi_wvalid[p]), .wready_o(s_axi_wready[p]), .bid_o(s_axi_bid[p*IdWidth+:IdWidth]),
      .bresp_o(s_axi_bresp[p*2+:2]), .bvalid_o(s_axi_bvalid[p]), .bready_i(s_axi_bready[p]),
      .arid_i(s_axi_arid[p*IdWidth+:IdWidth]), .araddr_i(s_axi_araddr[p*AddrWidth+:AddrWidth]),
      .arlen_i(s_axi_arlen[p*8+:8]), .arsize_i(s_axi_arsize[p*3+:3]),
      .arburst_i(s_axi_arburst[p*2+:2]), .arvalid_i(s_axi_arvalid[p]), .arready_o(s_axi_arready[p]),
      .rid_o(s_axi_rid[p*IdWidth+:IdWidth]), .rdata_o(s_axi_rdata[p*DataWidth+:DataWidth]),
      .rresp_o(s_axi_rresp[p*2+:2]), .rlast_o(s_axi_rlast[p]), .rvalid_o(s_axi_rvalid[p]),
      .rready_i(s_axi_rready[p]),
      .lookup_valid_o(lookup_valid[2*p+:2]), .lookup_grant_i(lookup_grant[2*p+:2]),
      .read_arrival_o(read_arrivals[p]), .write_arrival_o(write_arrivals[p]),
      .read_lookup_o(lookups[2*p]), .write_lookup_o(lookups[2*p+1]),
      .read_reply_i(replies[2*p]), .write_reply_i(replies[2*p+1]),
      .rsp_valid_i(rsp_valid), .rsp_i(rsp), .rsp_data_i(rsp_data), .ack_valid_i(ack_valid),
      .ack_i(ack), .fetch_valid_i(fetch_valid), .fetch_i(fetch),
      .fetch_data_o(port_data[p]), .fetch_strb_o(port_strb[p])
    );
  end

  tandem_map #(
    .NumPorts(NumPorts), .DataWidth(DataWidth), .PageBytes(PageBytes),
    .MediaLineBytes(MediaLineBytes), .PageBits(PageBits), .CacheEntries(CacheEntries),
    .StampBits(StampBits), .ProbeClients(ProbeClients), .DramAddrBits($clog2(DramBytes))
  ) u_map (
    .clk_i(clk), .rst_i(rst), .layout_i(layout), .start_i(clear), .cleared_o(cleared),
    .serve_probes_i(serve_probes), .serve_tenants_i(serve_tenants), .failed_i(failed),
    .yield_i(yield), .idle_o(map_idle), .damaged_o(table_damaged),
    .lookup_valid_i(lookup_valid), .lookups_i(lookups), .lookup_grant_o(lookup_grant),
    .replies_o(replies), .probe_valid_i(probe_valid & probe_enable), .probes_i(probes),
    .probe_done_o(probe_done), .probe_result_o(probe_result),
    .stamp_i(stamp), .last_stamp_i(last_stamp), .swap_i(swap),
    .copy_valid_i(copy_valid), .copy_ready_o(copy_ready), .copy_nvm_i(copy_nvm), .copy_i(copy_req),
    .ranges_i(ranges), .open_i(open), .throttled_o(throttled), .trespass_o(trespass),
    .usage_o(usage), .commit_o(commit), .access_o(access), .fill_o(fill), .retry_o(retry),
    .backlog_o(backlog),
    .room_i(room), .senior_room_i(senior_room), .push_o(push), .req_o(req),
    .rsp_valid_i(rsp_valid), .rsp_i(rsp), .rsp_data_i(rsp_data), .ack_valid_i(ack_valid),
    .ack_source_i(ack.tag.source), .fetch_beat_i(fetch.beat),
    .fetch_data_o(table_data), .fetch_strb_o(table_strb)
  );

  tandem_map_refresh #(.PageBits(PageBits), .StampBits(StampBits)) u_refresh (
    .clk_i(clk), .rst_i(rst), .volatile_pages_i(layout.volatile_pages),
    .persistent_pages_i(layout.persistent_pages), .tick_i(tick), .busy_o(probe_valid[ByRefresh]),
    .probe_o(probes[ByRefresh]), .done_i(probe_done[ByRefresh]), .error_i(probe_result.error)
  );

  tandem_swap_epoch #(.StampBits(StampBits), .MaxInFlight(2 * NumPorts * Outstanding)) u_epoch (
    .clk_i(clk), .rst_i(rst), .run_i(ready), .length_i(epoch_cycles), .end_i(end_epoch),
    .postpone_i(probe_valid[ByRefresh]), .commit_i(commit), .read_done_i(read_done),
    .write_done_i(write_done), .idle_o(media_idle), .in_flight_o(in_flight), .tick_o(tick),
    .stamp_o(stamp), .last_stamp_o(last_stamp), .measured_o(measured), .stats_o(stats)
  );

  if (HasSwap != 0) begin : gen_swap
    tandem_swap #(
      .NumPorts(NumPorts), .DataWidth(DataWidth), .PageBytes(PageBytes),
      .MediaLineBytes(MediaLineBytes), .PageBits(PageBits), .MaxSwaps(MaxSwaps),
      .CopyWindow(CopyWindow)
    ) u_swap (
      .clk_i(clk), .rst_i(rst), .enable_i(serve_tenants), .failed_i(failed),
      .open_i(swap_open || drain), .wanting_o(swap_wanting),
      .dram_frames_i(layout.dram_frames), .policy_i(policy), .top_i(top),
      .write_shift_i(write_shift), .wears_i(wear_settings.leveling != LevelingOff), .state_o(swap),
      .order_i(order), .orders_o(orders), .ask_i(next_candidates), .candidates_o(candidates),
      .busy_o(swapping), .swapped_o(swapped), .choice_o(choice), .outlook_o(outlook),
      .in_flight_i(in_flight), .backlog_i(backlog),
      .tick_i(tick), .epoch_i(stamp[0]), .measured_i(measured), .stats_i(stats), .access_i(access),
      .probe_valid_o(probe_valid[ByEngine:ByHot]), .probes_o(probes[ByHot:ByEngine]),
      .probe_done_i(probe_done[ByEngine:ByHot]), .probe_result_i(probe_result),
      .req_valid_o(copy_valid), .req_ready_i(copy_ready), .req_nvm_o(copy_nvm), .req_o(copy_req),
      .rsp_valid_i(rsp_valid), .rsp_i(rsp), .rsp_data_i(rsp_data), .ack_valid_i(ack_valid),
      .ack_i(ack), .fetch_valid_i(fetch_valid), .fetch_i(fetch), .fetch_data_o(copy_data)
    );
  end else begin : gen_no_swap
    tandem_swap_absent u_absent (.clk_i(clk), .rst_i(rst), .order_i(order), .orders_o(orders));

    assign {swap_wanting, candidates, swapping, swapped, choice, swap} = '0;
    assign {copy_valid, copy_nvm, copy_req, copy_data, outlook}        = '0;
    assign probe_valid[ByEngine:ByHot]                                 = '0;
    assign probes[ByHot:ByEngine]                                      = '{default: probe_t'('0)};

    logic unused_inputs;
    assign unused_inputs = ^{
      swap_open, policy, top, next_candidates, probe_done, copy_ready, in_flight, backlog
    };
  end

  tandem_swap_written #(.PageBits(PageBits)) u_written (
    .clk_i(clk), .rst_i(rst), .access_i(access), .tick_i(tick), .epoch_i(stamp[0]),
    .next_i(next_written), .written_o(written), .probe_valid_o(probe_valid[ByWritten]),
    .probe_o(probes[ByWritten]), .probe_done_i(probe_done[ByWritten]), .probe_result_i(probe_result)
  );

  tandem_swap_events #(.PageBits(PageBits)) u_events (
    .clk_i(clk), .rst_i(rst), .watch_i(watch), .write_shift_i(write_shift), .now_i(now),
    .access_i(access), .next_i(next_event), .event_o(oldest_event), .lost_o(events_lost)
  );

  if (HasQos != 0) begin : gen_qos
    weight_t weights[NumPorts+1];
    sent_t   sent;

    tandem_qos #(
      .NumPorts(NumPorts), .Outstanding(Outstanding), .PageBits(PageBits), .Window(ScheduleWindow)
    ) u_qos (
      .clk_i(clk), .rst_i(rst), .ready_o(monitors_ready), .access_i(tenant_access),
      .answer_o(tenant_answer), .data_o(tenant_data), .costs_i(costs),
      .share_window_i(schedule.mode inside {ScheduleReadFirst, ScheduleFair}), .weights_o(weights),
      .ranges_o(ranges), .usage_i(usage), .sent_i(sent), .waiting_i(throttled), .open_o(open),
      .swap_waiting_i(swap_wanting), .swap_open_o(swap_open), .arrivals_i(read_arrivals),
      .rsp_valid_i(rsp_valid), .rsp_i(rsp)
    );

    tandem_schedule #(
      .NumPorts(NumPorts), .DataWidth(DataWidth), .MediaLineBytes(MediaLineBytes),
      .LineAddrBits(LineAddrBits), .Window(ScheduleWindow),
      .SlotBits($clog2(Outstanding > 2 * CopyWindow ? Outstanding : 2 * CopyWindow))
    ) u_schedule (
      .clk_i(clk), .rst_i(rst), .settings_i(schedule), .costs_i(costs), .weights_i(weights),
      .write_arrivals_i(write_arrivals),
      .push_i(leveled_push), .req_i(leveled_req), .room_o(leveled_room), .sent_o(sent),
      .room_i(scheduled_room), .push_o(scheduled_push), .req_o(scheduled_req),
      .part_valid_o(scheduled_step), .part_o(scheduled_part),
      .read_done_i(nvm_rsp_valid && nvm_rsp_ready && nvm_rsp.last), .read_tag_i(nvm_rsp.tag),
      .ack_valid_i(nvm_ack_valid), .ack_ready_o(nvm_ack_ready), .ack_i(nvm_ack),
      .ack_valid_o(part_ack_valid), .ack_ready_i(part_ack_ready), .ack_o(part_ack)
    );
  end else begin : gen_no_qos
    assign {monitors_ready, open, swap_open} = '1;
    assign tenant_data                       = '0;
    assign ranges                            = '{default: '0};
    assign leveled_room                      = scheduled_room;
    assign {scheduled_push, scheduled_req}   = {leveled_push, leveled_req};
    assign {scheduled_step, scheduled_part}  = {leveled_push, whole_part(leveled_req)};
    assign {part_ack_valid, part_ack}        = {nvm_ack_valid, nvm_ack};
    assign nvm_ack_ready                     = part_ack_ready;
    always_ff @(posedge clk) tenant_answer <= tenant_access.valid && !rst;

    logic unused_inputs;
    assign unused_inputs = ^{
      tenant_access, usage, throttled, swap_wanting, costs, schedule, read_arrivals[0],
      write_arrivals[0]
    };
  end

  tandem_wear #(
    .DataWidth(DataWidth), .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes),
    .LineAddrBits(LineAddrBits), .RegionBits(RegionBits), .Depth(QueueDepth), .Reserved(Reserved),
    .AutoFormat(AutoFormat), .NvmIsRam(NvmIsRam), .NewNvm(NewNvm != 0), .HasWear(HasWear != 0)
  ) u_wear (
    .clk_i(clk), .rst_i(rst), .seed_i(seed), .resized_i(resized), .nvm_pages_i(nvm_pages),
    .persistent_pages_i(layout.persistent_pages), .settings_i(wear_settings), .start_i(mount),
    .format_i(format), .failed_i(failed), .status_o(wear), .query_i(region_valid),
    .query_region_i(region), .answered_o(region_done), .moves_o(region_moves),
    .push_i(push[1]), .req_i(req), .room_o(room[1]), .senior_room_o(senior_room[1]),
    .room_i(leveled_room), .push_o(leveled_push), .req_o(leveled_req),
    .rsp_valid_i(nvm_rsp_valid && nvm_rsp_ready), .rsp_i(nvm_rsp), .rsp_data_i(nvm_rdata),
    .ack_valid_i(nvm_ack_valid && nvm_ack_ready), .ack_i(nvm_ack),
    .fetch_valid_i(fetch_valid), .fetch_i(fetch), .fetch_data_o(wear_data),
    .fetch_byte_o(wear_byte),
    .cell_write_i(nvm_cell_write), .cell_addr_i(nvm_cell_addr)
  );

  tandem_media #(
    .NumPorts(NumPorts), .DataWidth(DataWidth), .Depth(QueueDepth), .Reserved(Reserved)
  ) u_media (
    .clk_i(clk), .rst_i(rst), .dram_push_i(push[0]), .dram_req_i(req), .dram_room_o(room[0]),
    .dram_senior_room_o(senior_room[0]), .nvm_push_i(scheduled_push), .nvm_req_i(scheduled_req),
    .nvm_part_valid_i(scheduled_step), .nvm_part_i(scheduled_part), .nvm_room_o(scheduled_room),
    .nvm_ack_valid(part_ack_valid), .nvm_ack_ready(part_ack_ready), .nvm_ack(part_ack),
    .yield_o(yield), .fetch_valid_o(fetch_valid), .fetch_o(fetch),
    .port_data_i(port_data), .port_strb_i(port_strb), .copy_data_i(copy_data),
    .wear_data_i(wear_data), .wear_byte_i(wear_byte),
    .table_data_i(table_data), .table_strb_i(table_strb),
    .rsp_valid_o(rsp_valid), .rsp_o(rsp), .rsp_data_o(rsp_data), .ack_valid_o(ack_valid),
    .ack_o(ack), .read_done_o(read_done), .write_done_o(write_done),
    .table_error_o(table_error), .copy_error_o(copy_error), .*
  );

  tandem_regs_layout #(
    .AddrWidth(AddrWidth), .PageBytes(PageBytes), .PageBits(PageBits), .MaxDramPages(DramPages),
    .MaxNvmPages(NvmPages), .VolatileBase(VolatileBase), .PersistBase(PersistBase)
  ) u_layout (
    .clk_i(clk), .dram_pages_i(dram_pages), .nvm_pages_i(nvm_pages), .nvm_frames_i(wear.frames),
    .persistent_pages_i(persistent_pages), .layout_o(layout), .legal_o(sizes_legal)
  );

  tandem_regs_control #(.AutoStart(AutoStart != 0)) u_control (
    .clk_i(clk), .rst_i(rst), .media_ready_i(media_ready), .start_i(start), .frozen_o(frozen),
    .resized_i(resized), .sized_o(sized), .sizes_legal_i(sizes_legal), .mount_o(mount),
    .wear_i(wear), .clear_o(clear), .cleared_i(cleared && monitors_ready), .ready_o(ready),
    .drain_i(drain), .idle_i(map_idle && media_idle && !swapping), .drained_o(drained),
    .serve_probes_o(serve_probes), .serve_tenants_o(serve_tenants),
    .table_error_i(table_error || table_damaged), .copy_error_i(copy_error), .failed_o(failed),
    .fault_o(fault)
  );

  tandem_regs #(
    .NumPorts(NumPorts), .DataWidth(DataWidth), .PageBytes(PageBytes),
    .MediaLineBytes(MediaLineBytes), .PageBits(PageBits), .Outstanding(Outstanding),
    .MaxSwaps(MaxSwaps), .EpochCycles(EpochCycles), .DramPages(DramPages), .NvmPages(NvmPages),
    .Leveling(Leveling), .GapInterval(GapInterval), .RegionLines(RegionLines),
    .ScheduleWindow(ScheduleWindow), .HasEmulator(HasEmulator), .HasSwap(HasSwap != 0),
    .HasWear(HasWear != 0), .HasQos(HasQos != 0),
    .PersistentPages(page_t'(PersistBytes >> $clog2(PageBytes)))
  ) u_regs (
    .clk_i(clk), .rst_i(rst), .irq_o(irq),
    .dram_pages_o(dram_pages), .nvm_pages_o(nvm_pages), .persistent_pages_o(persistent_pages),
    .resized_o(resized), .sized_i(sized),
    .volatile_pages_i(layout.volatile_pages), .dram_frames_i(layout.dram_frames),
    .timing_o(nvm_timing), .start_o(start), .drain_o(drain), .frozen_i(frozen), .ready_i(ready),
    .drained_i(drained), .fault_i(fault), .policy_o(policy), .top_o(top),
    .write_shift_o(write_shift), .next_written_o(next_written), .written_i(written),
    .epoch_cycles_o(epoch_cycles), .end_epoch_o(end_epoch), .measured_i(measured),
    .stats_i(stats), .choice_i(choice), .outlook_i(outlook), .swapping_i(swapping),
    .order_o(order), .orders_i(orders), .next_candidates_o(next_candidates),
    .candidates_i(candidates), .watch_o(watch), .next_event_o(next_event), .event_i(oldest_event),
    .events_lost_i(events_lost), .now_o(now),
    .query_valid_o(probe_valid[ByQuery]), .query_o(probes[ByQuery]),
    .query_done_i(probe_done[ByQuery]), .query_result_i(probe_result),
    .wear_o(wear_settings), .format_o(format), .wear_i(wear), .region_valid_o(region_valid),
    .region_o(region), .region_done_i(region_done), .region_moves_i(region_moves),
    .costs_o(costs), .schedule_o(schedule), .trespass_i(trespass), .tenants_o(tenant_access),
    .tenants_answer_i(tenant_answer), .tenants_data_i(tenant_data),
    .tick_i(tick), .commit_i(commit), .swapped_i(swapped),
    .fill_i(fill), .retry_i(retry), .cell_write_i(nvm_cell_write), .*
  );

endmodule
