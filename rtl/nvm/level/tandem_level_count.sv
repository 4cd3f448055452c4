// Counts each region's cell writes, and queues a gap move for every `interval` of them. A move's
// own two writes are reported like any other, and are allowed for.
//
// A write to a spare counts for the region of the slot that it stands for, so that a hammered line
// still moves on. The medium's reports do not tell that slot, so each such request counts instead.
//
// The counts do not survive power loss. So after a recovery each region's first write moves its
// gap: a system that writes only a little each time it is on is leveled too.
//
// While moves pile up, `behind_o` asks that writes wait. A move that finds no room in the queue
// stays owed. Throughput: one report a cycle.
module tandem_level_count
  import tandem_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
#(
  parameter  cfg_t Cfg          = DefaultCfg,
  localparam int   RegionBits   = Cfg.RegionBits,
  localparam int   LineAddrBits = Cfg.LineAddrBits
) (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  geometry_t               geometry_i,

  // Recovery
  input  logic                    begin_i,  // sets a region's count; never while reports come
  input  logic [RegionBits-1:0]   begin_region_i,
  input  logic                    fresh_i,  // the device has just been formatted

  // The cell writes, and the writes that have gone to spares
  input  logic                    enable_i,
  input  logic                    written_i,
  input  logic [LineAddrBits-1:0] line_i,
  input  logic                    diverted_i,
  input  logic [RegionBits-1:0]   slot_i,

  // The moves that are due
  output logic                    due_o,
  output logic [RegionBits-1:0]   due_region_o,
  input  logic                    take_i,
  output logic                    behind_o,
  output logic                    idle_o
);

  localparam int Depth   = 16;
  localparam int Backlog = 4;

  // Each write takes one away, and the one that finds it negative makes a move due.
  typedef logic signed [$bits(interval_t)+1:0] credit_t;

  logic [2:0]             valid_q;
  logic [RegionBits-1:0]  regions_q[3], owed_slot_q, region;
  logic                   owed_q, reserved_q;
  credit_t                stored, old_q, updated, updated_q, refill_q, first_q;
  logic                   from_update_q, from_output_q, queue, floored;
  logic [$clog2(Depth):0] level;

  tandem_ram #(.Width($bits(credit_t)), .AddrBits(RegionBits)) u_credits (
    .clk_i, .write_i(valid_q[2] || begin_i), .write_addr_i(begin_i ? begin_region_i : regions_q[2]),
    .write_data_i(begin_i ? first_q : updated),
    .read_i(valid_q[0]), .read_addr_i(regions_q[0]), .read_zero_i(1'b0), .read_data_o(stored)
  );

  tandem_fifo #(.Width(RegionBits), .Depth(Depth)) u_due (
    .clk_i, .rst_i, .push_i(valid_q[2] && queue), .data_i(regions_q[2]), .level_o(level),
    .valid_o(due_o), .ready_i(take_i), .data_o(due_region_o)
  );

  assign queue   = old_q < 0 && !level[$clog2(Depth)];
  assign floored = old_q[$bits(credit_t)-1-:2] == 2'b10;
  assign updated = old_q + (queue ? refill_q : {$bits(credit_t){!floored}});
  assign idle_o  = valid_q == '0 && !owed_q && !due_o;
  assign region  = (written_i ? RegionBits'(line_i) : owed_slot_q) &
                   RegionBits'(geometry_i.region_mask);

  always_ff @(posedge clk_i) begin
    refill_q <= credit_t'(geometry_i.interval) + credit_t'(1);
    first_q  <= fresh_i ? credit_t'(geometry_i.interval) - credit_t'(2) : '1;
    behind_o <= int'(level) >= Backlog;

    owed_q     <= !rst_i && (diverted_i || (owed_q && written_i));
    reserved_q <= written_i && line_i < LineAddrBits'(geometry_i.base);
    if (diverted_i) owed_slot_q <= slot_i;

    valid_q       <= rst_i ? '0 :
                     {valid_q[1], valid_q[0] && !reserved_q, enable_i && (written_i || owed_q)};
    regions_q     <= '{region, regions_q[0], regions_q[1]};
    from_update_q <= valid_q[1] && regions_q[1] == regions_q[0];
    from_output_q <= valid_q[2] && regions_q[2] == regions_q[0];
    old_q         <= from_update_q ? updated : from_output_q ? updated_q : stored;
    updated_q     <= updated;
  end

  logic unused_fields;
  assign unused_fields = ^geometry_i;

endmodule
