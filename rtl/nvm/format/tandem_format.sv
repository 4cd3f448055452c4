// The NVM's format: mounts the device at start-up, and afterwards carries out the leveler's reads
// and writes and encodes its records. It only wires.
//
//   geometry ─► mount ─► sweep ──┐
//                 └────► rings ──┼─► transfer, codec ─► requests
//   the leveler's moves ─────────┘
module tandem_format
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic [63:0]                seed_i,   // for a format's keys
  input  logic                       mount_i,  // start-up may begin
  output logic                       idle_o,   // it is not under way

  // The registers
  input  nvm_settings_t              settings_i,
  input  page_t                      pages_i,  // of the device
  input  page_t                      persistent_pages_i,
  output mount_status_t              status_o,

  // What the leveler is given, and its ledger, which recovery fills
  output geometry_t                  geometry_o,
  output keys_t                      keys_o,
  output recovery_t                  recovery_o,
  input  gap_record_t                record_i,
  input  media_line_t                head_i,  // the ring line of that record

  // The leveler's moves, and their steps
  input  logic                       moving_i,
  input  logic                       stopped_i,
  input  transfer_t                  transfer_i,
  input  pass_t                      pass_i,
  output logic                       busy_o,
  output logic                       error_o,
  input  logic                       forget_error_i,

  // The spare stage, and its use of the codec and the buffers
  output spare_order_t               spare_o,
  input  spare_state_t               spare_i,
  input  borrow_t                    borrow_i,
  output logic                       coding_o,
  output finding_t                   finding_o,
  output logic                       reading_o,  // a buffer, so no write data may be fetched
  input  logic                       word_i,     // the device gives one, even if it is dropped

  // Its requests, and the device's answers as they are taken
  output logic                       req_valid_o,
  input  logic                       req_ready_i,
  output req_t                       req_o,
  input  bus_t                       bus_i,
  input  logic [Cfg.DataWidth-1:0]   rsp_data_i,
  output logic [Cfg.DataWidth-1:0]   fetch_data_o,
  output logic [Cfg.DataWidth/8-1:0] fetch_strb_o
);

  superblock_t  superblock;
  finding_t     finding;
  transfer_t    transfer, mount_transfer, rings_transfer, sweep_transfer;
  pass_t        pass, mount_pass, rings_pass;
  sweep_e       sweep;
  contents_t    contents;
  media_line_t  wiped;
  block_index_t read_index, write_index;
  logic [7:0]   found_byte, made_byte;

  logic fill, search, mend, rings_idle, rings_damaged, sweep_idle, at_probe, first_version, resize;
  logic ready, transferring, aside, read_byte, write_byte, leveling;
  logic [2:0] forget_error;

  assign busy_o    = transferring || coding_o || spare_i.busy;
  assign leveling  = status_o.mounted || moving_i;
  assign transfer  = leveling ? transfer_i : !rings_idle ? rings_transfer :
                     !sweep_idle ? sweep_transfer : mount_transfer;
  assign pass      = spare_i.busy ? borrow_i.pass : leveling ? pass_i :
                     rings_idle ? mount_pass : rings_pass;
  assign finding_o = finding;
  assign reading_o = read_byte && aside;

  assign status_o.spares  = geometry_o.spares;
  assign status_o.version = first_version ? 2'd1 : 2'(FormatVersion);
  assign status_o.regions = ($bits(region_t) + 1)'(geometry_o.regions);
  assign status_o.wiped   = page_t'(wiped >> $clog2(Cfg.PageBytes / Cfg.MediaLineBytes));

  tandem_format_geometry #(.Cfg(Cfg)) u_geometry (
    .clk_i, .rst_i, .changed_i(settings_i.resized || resize), .nvm_pages_i(pages_i),
    .persistent_pages_i, .settings_i(settings_i.wear), .first_version_i(first_version),
    .valid_o(status_o.sized), .legal_o(status_o.legal), .geometry_o, .frames_o(status_o.frames)
  );

  tandem_format_mount #(.Cfg(Cfg)) u_mount (
    .clk_i, .rst_i, .geometry_i(geometry_o), .persistent_pages_i, .seed_i, .start_i(mount_i),
    .format_i(settings_i.format), .idle_o, .mounted_o(status_o.mounted),
    .formatted_o(status_o.formatted), .refusal_o(status_o.refusal), .keys_o,
    .first_version_o(first_version), .resize_o(resize), .spare_o,
    .spare_fault_i(stopped_i ? FaultMedium : spare_i.fault), .fill_o(fill), .search_o(search),
    .mend_o(mend), .rings_damaged_i(rings_damaged), .sweep_o(sweep),
    .contents_i(contents), .superblock_o(superblock), .load_i(recovery_o.load),
    .transfer_o(mount_transfer), .pass_o(mount_pass), .finding_i(finding),
    .busy_i(busy_o || !rings_idle || !sweep_idle || !status_o.sized), .error_i(error_o),
    .forget_error_o(forget_error[0])
  );

  tandem_format_sweep #(.Cfg(Cfg)) u_sweep (
    .clk_i, .rst_i, .lines_i(geometry_o.lines), .notes_end_i(geometry_o.notes_end), .job_i(sweep),
    .idle_o(sweep_idle), .wiped_o(wiped), .at_probe_o(at_probe), .contents_i(contents),
    .transfer_o(sweep_transfer), .ready_i(ready), .busy_i(busy_o), .error_i(error_o),
    .forget_error_o(forget_error[1])
  );

  // Until the device is mounted, every word from it is start-up's.
  tandem_format_contents #(.DataWidth(Cfg.DataWidth)) u_contents (
    .clk_i, .clear_i(sweep != SweepNone), .valid_i(bus_i.rsp_valid && !status_o.mounted),
    .word_i(rsp_data_i), .at_probe_i(at_probe && bus_i.rsp.beat == 0), .contents_o(contents)
  );

  logic [Cfg.RegionBits-1:0]   ring_region;
  logic [Cfg.LineAddrBits-1:0] ring_line;

  assign recovery_o.region = region_t'(ring_region);
  assign recovery_o.head   = media_line_t'(ring_line);

  tandem_format_rings #(.Cfg(Cfg)) u_rings (
    .clk_i, .rst_i(rst_i || stopped_i), .geometry_i(geometry_o), .fill_i(fill),
    .search_i(search), .mend_i(mend), .idle_o(rings_idle), .damaged_o(rings_damaged),
    .move_o(recovery_o.move), .doubt_o(recovery_o.doubt),
    .region_o(ring_region), .clear_o(recovery_o.clear),
    .line_o(ring_line), .head_i(Cfg.LineAddrBits'(head_i)), .store_o(recovery_o.store),
    .transfer_o(rings_transfer), .ready_i(ready), .pass_o(rings_pass), .finding_i(finding),
    .busy_i(busy_o || moving_i), .error_i(error_o), .forget_error_o(forget_error[2])
  );

  tandem_format_codec u_codec (
    .clk_i, .rst_i, .pass_i(pass), .busy_o(coding_o), .finding_o(finding),
    .superblock_i(superblock), .record_i, .note_i(borrow_i.note), .load_o(recovery_o.load),
    .aside_o(aside),
    .read_byte_o(read_byte), .read_index_o(read_index), .byte_i(found_byte),
    .write_byte_o(write_byte), .write_index_o(write_index), .byte_o(made_byte)
  );

  tandem_format_transfer #(.Cfg(Cfg)) u_transfer (
    .clk_i, .rst_i, .transfer_i(transfer), .ready_o(ready), .busy_o(transferring), .error_o,
    .forget_error_i(|forget_error || forget_error_i), .aside_i(aside),
    .borrowed_i(borrow_i.buffers), .zeros_i(borrow_i.zeros), .word_i,
    .read_byte_i(read_byte), .read_index_i(read_index), .byte_o(found_byte),
    .write_byte_i(write_byte), .write_index_i(write_index), .byte_i(made_byte),
    .req_valid_o, .req_ready_i, .req_o, .bus_i, .rsp_data_i, .fetch_data_o, .fetch_strb_o
  );

  logic unused_fields;
  assign unused_fields = ^{settings_i, head_i, spare_i};

endmodule
