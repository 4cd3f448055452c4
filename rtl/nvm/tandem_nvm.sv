// Everything between the NVM's frames and the device: its format, wear leveling and the scheduler.
// It only wires.
//
//   commit ─► level ─► schedule ─► the fabric's queue
//               ▲
//             format: mounts the device, and keeps the records of the gap moves
module tandem_nvm
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_host_pkg::*;
  import tandem_qos_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic [63:0]                seed_i,    // for a format's keys
  input  logic                       mount_i,   // start-up may begin
  input  logic                       failed_i,  // the core has stopped

  // The registers
  input  nvm_settings_t              settings_i,
  input  page_t                      pages_i,  // of the device
  input  page_t                      persistent_pages_i,
  output nvm_status_t                status_o,

  // Committed requests
  input  logic                       push_i,
  input  req_t                       req_i,
  output room_t                      room_o,

  // What the scheduler knows of the tenants, and tells of them
  input  costs_t                     costs_i,
  input  weight_t                    weights_i[Cfg.NumPorts+1],
  input  arrival_t                   write_arrivals_i[Cfg.NumPorts],
  output sent_t                      sent_o,

  // The fabric's queue
  input  logic                       room_i,
  output logic                       push_o,
  output req_t                       req_o,
  output logic                       part_valid_o,  // with the push, and after it for further parts
  output part_t                      part_o,

  // The device's answers. Those to combined writes go on to the fabric part by part.
  input  logic                       rsp_valid_i,  // and taken
  input  rsp_t                       rsp_i,
  input  logic [Cfg.DataWidth-1:0]   rsp_data_i,
  input  logic                       ack_valid_i,
  output logic                       ack_ready_o,
  input  ack_t                       ack_i,
  input  logic                       cell_write_i,
  input  addr_t                      cell_addr_i,
  output logic                       ack_valid_o,
  input  logic                       ack_ready_i,
  output ack_t                       ack_o,

  // The data of its own writes. Another source's fetch gets zeros.
  input  bus_t                       bus_i,
  output logic [Cfg.DataWidth-1:0]   fetch_data_o,
  output logic [Cfg.DataWidth/8-1:0] fetch_strb_o
);

  geometry_t   geometry;
  keys_t       keys;
  recovery_t   recovery;
  gap_record_t record;
  media_line_t head;
  transfer_t   transfer;
  pass_t       pass;
  req_t        own, leveled;
  bus_t        device;

  logic [Cfg.RegionBits-1:0] due_region;
  logic format_idle, busy, error, own_valid, due, take, behind, counted, moving;
  logic leveled_push, leveled_room;

  // The format hears the device itself, before combined writes are taken apart.
  assign device = '{
    rsp_valid: rsp_valid_i, rsp: rsp_i, ack_valid: ack_valid_i && ack_ready_o, ack: ack_i,
    fetch_valid: bus_i.fetch_valid, fetch: bus_i.fetch
  };
  assign status_o.idle = format_idle && !moving && (counted || failed_i);

  tandem_format #(.Cfg(Cfg)) u_format (
    .clk_i, .rst_i, .seed_i, .mount_i, .idle_o(format_idle), .settings_i, .pages_i,
    .persistent_pages_i, .status_o(status_o.mount), .geometry_o(geometry), .keys_o(keys),
    .recovery_o(recovery), .record_i(record), .head_i(head), .transfer_i(transfer), .pass_i(pass),
    .busy_o(busy), .error_o(error), .req_valid_o(own_valid), .req_ready_i(leveled_room),
    .req_o(own), .bus_i(device), .rsp_data_i, .fetch_data_o, .fetch_strb_o
  );

  if (Cfg.HasWear != 0) begin : gen_count
    tandem_level_count #(.RegionBits(Cfg.RegionBits)) u_count (
      .clk_i, .rst_i, .interval_i(geometry.interval), .begin_i(recovery.store),
      .begin_region_i(Cfg.RegionBits'(recovery.region)), .fresh_i(status_o.mount.formatted),
      .written_i(cell_write_i && status_o.mount.mounted && geometry.leveled),
      .region_i(Cfg.RegionBits'(media_line_t'(cell_addr_i >> $clog2(Cfg.MediaLineBytes)) &
                                geometry.region_mask)),
      .due_o(due), .due_region_o(due_region), .take_i(take), .behind_o(behind), .idle_o(counted)
    );
  end else begin : gen_no_count
    assign {due, due_region, behind, counted} = {1'b0, Cfg.RegionBits'(0), 1'b0, 1'b1};

    logic unused_inputs;
    assign unused_inputs = ^{take, cell_write_i, cell_addr_i};
  end

  tandem_level #(.Cfg(Cfg)) u_level (
    .clk_i, .rst_i, .geometry_i(geometry), .keys_i(keys), .mounted_i(status_o.mount.mounted),
    .failed_i, .recovery_i(recovery), .record_o(record), .head_o(head),
    .due_i(due), .due_region_i(due_region), .take_o(take), .behind_i(behind), .moving_o(moving),
    .stopped_o(status_o.stopped), .query_i(settings_i.query), .query_region_i(settings_i.region),
    .querying_o(status_o.querying), .moves_o(status_o.moves),
    .transfer_o(transfer), .pass_o(pass), .busy_i(busy), .error_i(error), .own_valid_i(own_valid),
    .own_i(own), .push_i, .req_i, .room_o, .room_i(leveled_room), .push_o(leveled_push),
    .req_o(leveled)
  );

  if (Cfg.HasQos != 0) begin : gen_schedule
    tandem_schedule #(.Cfg(Cfg)) u_schedule (
      .clk_i, .rst_i, .settings_i(settings_i.schedule), .costs_i, .weights_i, .write_arrivals_i,
      .push_i(leveled_push), .req_i(leveled), .room_o(leveled_room), .sent_o,
      .room_i, .push_o, .req_o, .part_valid_o, .part_o,
      .read_done_i(rsp_valid_i && rsp_i.last), .read_tag_i(rsp_i.tag),
      .ack_valid_i, .ack_ready_o, .ack_i, .ack_valid_o, .ack_ready_i, .ack_o
    );
  end else begin : gen_no_schedule
    assign {push_o, req_o, leveled_room}     = {leveled_push, leveled, room_i};
    assign {part_valid_o, part_o}            = {leveled_push, whole_part(leveled)};
    assign {ack_valid_o, ack_o, ack_ready_o} = {ack_valid_i, ack_i, ack_ready_i};
    assign sent_o                            = '0;

    logic unused_inputs;
    assign unused_inputs = ^{settings_i.schedule, costs_i, weights_i[0], write_arrivals_i[0]};
  end

  logic unused_fields;
  assign unused_fields = ^bus_i;

endmodule
