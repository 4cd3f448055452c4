// Divides time into epochs, and measures each for the queuing model.
//
// The stamp changes at the end of the cycle in which `tick_o` is high. `measured_o` pulses when the
// statistics of the epoch that ended are complete.
module tandem_swap_epoch
  import tandem_pkg::*;
#(
  parameter int StampBits   = 16,
  parameter int MaxInFlight = 64
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             run_i,
  input  epoch_cycles_t    length_i,    // 0: only `end_i` ends an epoch
  input  logic             end_i,
  input  logic             postpone_i,

  input  commit_t          commit_i,
  input  logic [1:0]       read_done_i,  // by tier: DRAM, NVM
  input  logic [1:0]       write_done_i,
  output logic             idle_o,       // every committed request of a tenant has been answered
  output in_flight_t [1:0] in_flight_o,

  output logic             tick_o,
  output stamp_t           stamp_o,
  output stamp_t           last_stamp_o,
  output logic             measured_o,
  output epoch_stats_t     stats_o
);

  epoch_cycles_t        elapsed_q, cycles_q;  // elapsed_q includes the present cycle
  logic [StampBits-1:0] stamp_q, last_stamp_q;
  logic                 ordered_q, dividing_q, measure, due;
  logic [1:0]           done;
  tier_stats_t          tiers[2];

  assign measure = !(&elapsed_q);
  assign due     = ordered_q || (length_i != 0 && elapsed_q >= length_i - 1'b1);

  for (genvar tier = 0; tier < 2; tier++) begin : gen_tier
    tandem_swap_meter #(.MaxInFlight(MaxInFlight)) u_meter (
      .clk_i, .rst_i, .tick_i(tick_o), .measure_i(measure),
      .commit_i(commit_i.valid && commit_i.nvm == tier), .lines_i(commit_i.lines),
      .read_done_i(read_done_i[tier]), .write_done_i(write_done_i[tier]),
      .in_flight_o(in_flight_o[tier]), .done_o(done[tier]), .stats_o(tiers[tier])
    );
  end

  assign idle_o       = in_flight_o == '0;
  assign measured_o   = &done;
  assign stats_o      = '{cycles: cycles_q, dram: tiers[0], nvm: tiers[1]};
  assign stamp_o      = stamp_t'(stamp_q);
  assign last_stamp_o = stamp_t'(last_stamp_q);

  always_ff @(posedge clk_i) begin
    tick_o <= run_i && due && !tick_o && !dividing_q && !postpone_i;
    if (measured_o) dividing_q <= 1'b0;
    if (tick_o) begin
      elapsed_q    <= 1;
      cycles_q     <= elapsed_q;
      stamp_q      <= stamp_q + 1'b1;
      last_stamp_q <= stamp_q;
      ordered_q    <= 1'b0;
      dividing_q   <= 1'b1;
    end else if (run_i && measure) begin
      elapsed_q <= elapsed_q + 1'b1;
    end
    if (end_i) ordered_q <= 1'b1;

    if (rst_i) begin
      tick_o       <= 1'b0;
      elapsed_q    <= 1;
      cycles_q     <= '0;
      stamp_q      <= '0;
      last_stamp_q <= '1;
      ordered_q    <= 1'b0;
      dividing_q   <= 1'b0;
    end
  end

  logic unused_write;
  assign unused_write = commit_i.write;

endmodule
