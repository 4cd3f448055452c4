// The wear leveler: everything between the page map's NVM frames and the device's media lines. It
// only wires its parts together. Mounting, and then the gap moves, share one unit for their own
// reads and writes and one for the format's bytes.
module tandem_wear
  import tandem_pkg::*;
  import tandem_wear_pkg::*;
#(
  parameter int DataWidth      = 128,
  parameter int PageBytes      = 4096,
  parameter int MediaLineBytes = 256,
  parameter int LineAddrBits   = 18,
  parameter int RegionBits     = 2,
  parameter int Depth          = 32,
  parameter int Reserved       = 10,
  parameter int AutoFormat     = 1,
  parameter bit NvmIsRam       = 1'b0,
  parameter bit NewNvm         = 1'b0,
  parameter bit HasWear        = 1'b1   // 0: the format stays, but no gap moves and no permutation
) (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic [63:0]          seed_i,

  input  logic                 resized_i,
  input  page_t                nvm_pages_i,
  input  page_t                persistent_pages_i,
  input  wear_settings_t       settings_i,
  input  logic                 start_i,
  input  logic                 format_i,
  input  logic                 failed_i,
  output wear_status_t         status_o,

  input  logic                 query_i,  // held until `answered_o`; only once mounted
  input  region_t              query_region_i,
  output logic                 answered_o,
  output moves_t               moves_o,

  input  logic                 push_i,
  input  req_t                 req_i,
  output logic                 room_o,
  output logic                 senior_room_o,
  input  logic                 room_i,
  output logic                 push_o,
  output req_t                 req_o,

  input  logic                 rsp_valid_i,
  input  rsp_t                 rsp_i,
  input  logic [DataWidth-1:0] rsp_data_i,
  input  logic                 ack_valid_i,
  input  ack_t                 ack_i,
  input  logic                 fetch_valid_i,
  input  fetch_t               fetch_i,
  output logic [DataWidth-1:0] fetch_data_o,
  output logic                 fetch_byte_o,  // only its first byte is to be written
  input  logic                 cell_write_i,
  input  addr_t                cell_addr_i
);

  geometry_t               geometry;
  keys_t                   keys;
  superblock_t             superblock;
  gap_record_t             record;
  load_t                   load;
  finding_t                finding;
  transfer_t               transfer, mount_transfer, rings_transfer, sweep_transfer, move_transfer;
  sweep_e                  sweep;
  contents_t               contents;
  media_line_t             wiped;
  pass_t                   pass, mount_pass, rings_pass, move_pass;
  req_t                    own;
  block_index_t            read_index, write_index;
  logic [7:0]              found_byte, made_byte;
  logic [LineAddrBits-1:0] ring_line, head;
  logic [RegionBits-1:0]   region_mask, ring_region, due_region;

  logic mounted, formatted, fill, search, rings_idle, rings_damaged, clear, recovered;
  logic ready, transferring, coding, busy, error, forget_error, own_valid, read_byte, write_byte;
  logic mount_idle, sweep_idle, at_probe, due, take, behind, counted, moving;

  assign region_mask = RegionBits'(geometry.region_mask);
  assign busy        = transferring || coding;
  assign transfer    = mounted ? move_transfer : !rings_idle ? rings_transfer :
                       !sweep_idle ? sweep_transfer : mount_transfer;
  assign pass        = mounted ? move_pass : rings_idle ? mount_pass : rings_pass;

  assign status_o.mounted   = mounted;
  assign status_o.formatted = formatted;
  assign status_o.regions   = ($bits(region_t) + 1)'(geometry.regions);
  assign status_o.wiped     = page_t'(wiped >> $clog2(PageBytes / MediaLineBytes));
  assign status_o.idle      = mount_idle && !moving && (counted || failed_i);

  tandem_wear_geometry #(
    .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes), .LineAddrBits(LineAddrBits),
    .RegionBits(RegionBits), .HasWear(HasWear)
  ) u_geometry (
    .clk_i, .rst_i, .changed_i(resized_i), .nvm_pages_i, .settings_i, .valid_o(status_o.sized),
    .legal_o(status_o.legal), .geometry_o(geometry), .frames_o(status_o.frames)
  );

  tandem_wear_mount #(
    .PageBytes(PageBytes), .MediaLineBytes(MediaLineBytes), .AutoFormat(AutoFormat),
    .NvmIsRam(NvmIsRam), .NewNvm(NewNvm)
  ) u_mount (
    .clk_i, .rst_i, .geometry_i(geometry), .persistent_pages_i, .seed_i, .start_i, .format_i,
    .mounted_o(mounted), .formatted_o(formatted), .refusal_o(status_o.refusal), .keys_o(keys),
    .idle_o(mount_idle), .fill_o(fill), .search_o(search), .rings_damaged_i(rings_damaged),
    .sweep_o(sweep), .contents_i(contents),
    .superblock_o(superblock), .load_i(load), .transfer_o(mount_transfer), .pass_o(mount_pass),
    .finding_i(finding), .busy_i(busy || !rings_idle || !sweep_idle), .error_i(error),
    .forget_error_o(forget_error)
  );

  tandem_wear_sweep #(.MediaLineBytes(MediaLineBytes), .LineAddrBits(LineAddrBits)) u_sweep (
    .clk_i, .rst_i, .lines_i(geometry.lines), .job_i(sweep), .idle_o(sweep_idle), .wiped_o(wiped),
    .at_probe_o(at_probe), .contents_i(contents), .transfer_o(sweep_transfer), .ready_i(ready),
    .busy_i(busy), .error_i(error)
  );

  // Until the device is mounted, every word from it is start-up's.
  tandem_wear_contents #(.DataWidth(DataWidth)) u_contents (
    .clk_i, .clear_i(sweep != SweepNone), .valid_i(rsp_valid_i && !mounted), .word_i(rsp_data_i),
    .at_probe_i(at_probe && rsp_i.beat == 0), .contents_o(contents)
  );

  tandem_wear_rings #(.LineAddrBits(LineAddrBits), .RegionBits(RegionBits)) u_rings (
    .clk_i, .rst_i, .geometry_i(geometry), .fill_i(fill), .search_i(search), .idle_o(rings_idle),
    .damaged_o(rings_damaged), .region_o(ring_region), .clear_o(clear), .line_o(ring_line),
    .head_i(head), .store_o(recovered), .transfer_o(rings_transfer), .ready_i(ready),
    .pass_o(rings_pass), .finding_i(finding), .busy_i(busy), .error_i(error)
  );

  if (HasWear) begin : gen_count
    tandem_wear_count #(.RegionBits(RegionBits)) u_count (
      .clk_i, .rst_i, .interval_i(geometry.interval), .begin_i(recovered),
      .begin_region_i(ring_region), .fresh_i(formatted),
      .written_i(cell_write_i && mounted && geometry.leveled),
      .region_i(RegionBits'(cell_addr_i >> $clog2(MediaLineBytes)) & region_mask),
      .due_o(due), .due_region_o(due_region), .take_i(take), .behind_o(behind), .idle_o(counted)
    );
  end else begin : gen_no_count
    assign {due, due_region, behind, counted} = {1'b0, RegionBits'(0), 1'b0, 1'b1};

    logic unused_inputs;
    assign unused_inputs = take ^ cell_write_i;
  end

  tandem_wear_level #(
    .MediaLineBytes(MediaLineBytes), .LineAddrBits(LineAddrBits), .RegionBits(RegionBits),
    .Depth(Depth), .Reserved(Reserved), .HasWear(HasWear)
  ) u_level (
    .clk_i, .rst_i, .geometry_i(geometry), .keys_i(keys), .mounted_i(mounted), .failed_i,
    .recover_region_i(ring_region), .clear_i(clear), .load_i(load), .load_head_i(ring_line),
    .recovered_i(recovered), .record_o(record), .head_o(head),
    .due_i(due), .due_region_i(due_region), .take_o(take), .behind_i(behind), .moving_o(moving),
    .stopped_o(status_o.stopped),
    .query_i, .query_region_i(RegionBits'(query_region_i) & region_mask), .answered_o, .moves_o,
    .transfer_o(move_transfer), .pass_o(move_pass), .busy_i(busy), .error_i(error),
    .own_valid_i(own_valid), .own_i(own),
    .push_i, .req_i, .room_o, .senior_room_o, .room_i, .push_o, .req_o
  );

  tandem_wear_codec u_codec (
    .clk_i, .rst_i, .pass_i(pass), .busy_o(coding), .finding_o(finding),
    .superblock_i(superblock), .record_i(record), .load_o(load),
    .read_byte_o(read_byte), .read_index_o(read_index), .byte_i(found_byte),
    .write_byte_o(write_byte), .write_index_o(write_index), .byte_o(made_byte)
  );

  tandem_wear_transfer #(.DataWidth(DataWidth), .MediaLineBytes(MediaLineBytes)) u_transfer (
    .clk_i, .rst_i, .transfer_i(transfer), .ready_o(ready), .busy_o(transferring),
    .error_o(error), .forget_error_i(forget_error),
    .read_byte_i(read_byte), .read_index_i(read_index), .byte_o(found_byte),
    .write_byte_i(write_byte), .write_index_i(write_index), .byte_i(made_byte),
    .req_valid_o(own_valid), .req_ready_i(room_i), .req_o(own),
    .rsp_valid_i, .rsp_i, .rsp_data_i, .ack_valid_i, .ack_i, .fetch_valid_i, .fetch_i,
    .fetch_data_o, .fetch_byte_o
  );

  logic unused_upper_bits;
  assign unused_upper_bits = ^{cell_addr_i, query_region_i};

endmodule
