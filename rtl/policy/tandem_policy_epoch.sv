// Divides time into epochs, and measures each for the queuing model.
//
// An epoch ends with `tick_o`. `measured_o` pulses once its statistics are complete, and `heat` has
// counted the last of its accesses. The next cannot end before that.
module tandem_policy_epoch
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_policy_pkg::*;
#(
  parameter int MaxInFlight = 64
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             run_i,

  // When an epoch ends
  input  epoch_cycles_t    length_i,  // 0: only `end_i` ends one
  input  logic             end_i,
  input  logic             postpone_i,

  // The tenants' requests
  input  commit_t          commit_i,
  input  answered_t        answered_i,
  output in_flight_t [1:0] in_flight_o,  // by tier: DRAM, NVM

  output logic             tick_o,
  input  logic             counted_i,  // heat's answer to the tick
  output logic             measured_o,
  output epoch_stats_t     stats_o,
  output loads_t [1:0]     loads_o   // by tier
);

  epoch_cycles_t elapsed_q, cycles_q;  // elapsed_q includes the present cycle
  logic          ordered_q, closing_q, divided_q, measure, due;
  logic [3:0]    counted_q;  // the lists of hot pages lag the counts by three cycles
  logic [1:0]    done;
  tier_stats_t   tiers[2];

  assign measure = !(&elapsed_q);
  assign due     = ordered_q || (length_i != 0 && elapsed_q >= length_i - 1'b1);

  for (genvar tier = 0; tier < 2; tier++) begin : gen_tier
    tandem_policy_meter #(.MaxInFlight(MaxInFlight)) u_meter (
      .clk_i, .rst_i, .tick_i(tick_o), .measure_i(measure),
      .commit_i(commit_i.queued && commit_i.access.nvm == tier), .lines_i(commit_i.access.lines),
      .write_i(commit_i.access.write),
      .answered_i({answered_i.write_done[tier], answered_i.read_done[tier]}),
      .in_flight_o(in_flight_o[tier]), .done_o(done[tier]), .stats_o(tiers[tier]),
      .loads_o(loads_o[tier])
    );
  end

  assign measured_o = divided_q && counted_q[3];
  assign stats_o    = '{cycles: cycles_q, dram: tiers[0], nvm: tiers[1]};

  always_ff @(posedge clk_i) begin
    tick_o    <= run_i && due && !tick_o && !closing_q && !postpone_i;
    divided_q <= divided_q || &done;
    counted_q <= counted_q | {counted_q[2:0], counted_i};
    if (measured_o) {closing_q, divided_q, counted_q} <= '0;
    if (tick_o) begin
      elapsed_q <= 1;
      cycles_q  <= elapsed_q;
      ordered_q <= 1'b0;
      closing_q <= 1'b1;
    end else if (run_i && measure) begin
      elapsed_q <= elapsed_q + 1'b1;
    end
    if (end_i) ordered_q <= 1'b1;

    if (rst_i) begin
      {tick_o, cycles_q, ordered_q, closing_q, divided_q, counted_q} <= '0;
      elapsed_q                                                      <= 1;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{commit_i, answered_i};

endmodule
