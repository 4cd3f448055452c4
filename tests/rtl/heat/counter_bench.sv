// The records of counts with their structs taken apart into pins, for counter_cases.py. A record
// that is filled starts from zeros.
module counter_bench
  import tandem_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter int StampBits = 16
) (
  input  logic      clk_i,
  input  logic      rst_i,

  // One step a cycle: an access or a probe of a way, and perhaps the end of the epoch after it
  input  logic      access_i,
  input  logic      probe_i,
  input  logic      tick_i,
  input  logic      fill_i,
  input  way_t      way_i,
  input  logic      write_i,
  input  lines_t    lines_i,
  input  shift_t    shift_i,
  input  probe_op_e op_i,

  // Its result
  output logic      counted_o,
  output logic      probed_o,
  output history_t  history_o
);

  counted_t counted;
  access_t  access;
  logic     unused_fields;

  assign access        = '{write: write_i, lines: lines_i, default: '0};
  assign counted_o     = counted.valid;
  assign unused_fields = ^counted;

  // verilator lint_off PINCONNECTEMPTY
  tandem_heat_records #(.Entries(8), .StampBits(StampBits), .Misses(2)) dut (
    .clk_i, .rst_i, .idle_o(), .valid_i(1'b1), .ready_o(), .probe_op_i(op_i),
    .step_i('{
      item:   '{access: access, accessed: access_i, tick: tick_i, barrier: 1'b0},
      origin: fill_i ? OriginFill : access_i || probe_i ? OriginCache : OriginNone,
      probe:  probe_i, way: way_i, evicts: 1'b0, shift: shift_i
    }),
    .arrived_i('1), .fill_tag_o(), .fill_i('0), .release_o(), .can_evict_i(1'b1), .evict_o(),
    .evict_tag_o(), .counted_o(counted), .probed_o, .evicted_o(), .history_o, .tick_o(), .epoch_o()
  );
  // verilator lint_on PINCONNECTEMPTY

endmodule
