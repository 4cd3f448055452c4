// Measures one tier over an epoch: the lines that tenants asked of it, and its mean access time,
// from commit to the medium's answer. Software also gets reads and writes apart, as sums.
//
// The mean comes from Little's law, as the sum of the requests in flight over all cycles divided by
// the number of requests, so no request needs a timestamp. A tier with no request keeps its last
// mean. `stats_o` is complete when `done_o` pulses, some 45 cycles after the tick.
module tandem_policy_meter
  import tandem_pkg::*;
  import tandem_policy_pkg::*;
#(
  parameter int MaxInFlight = 64
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        tick_i,     // an epoch ends
  input  logic        measure_i,  // low once the epoch has outgrown its counters

  // The tenants' requests to the tier, and its answers
  input  logic        commit_i,
  input  lines_t      lines_i,
  input  logic        write_i,
  input  logic [1:0]  answered_i,  // a read, a write

  // The measures
  output in_flight_t  in_flight_o,
  output logic        done_o,
  output tier_stats_t stats_o,
  output loads_t      loads_o  // from the tick on
);

  localparam int FlightBits = $clog2(MaxInFlight + 1);
  localparam int WaitBits   = FlightBits + $bits(epoch_cycles_t);

  logic [FlightBits-1:0] in_flight_q, kinds_in_flight_q[2];
  logic [WaitBits-1:0]   waited_q[2], all_waited_q;
  epoch_cycles_t         requests_q[2], all_requests_q;
  epoch_count_t          lines_q;
  mean_time_t            mean;
  logic                  ticked_q, divided;
  lines_t                lines;

  for (genvar kind = 0; kind < 2; kind++) begin : gen_kind
    logic commits;
    assign commits = commit_i && write_i == kind;

    always_ff @(posedge clk_i) begin
      kinds_in_flight_q[kind] <= kinds_in_flight_q[kind] + FlightBits'(commits) -
                                 FlightBits'(answered_i[kind]);
      if (tick_i) begin
        loads_o[kind]    <= '{requests: requests_q[kind], waited: 32'(waited_q[kind])};
        waited_q[kind]   <= '0;
        requests_q[kind] <= epoch_cycles_t'(commits);
      end else if (measure_i) begin
        waited_q[kind]   <= waited_q[kind] + WaitBits'(kinds_in_flight_q[kind]);
        requests_q[kind] <= requests_q[kind] + epoch_cycles_t'(commits);
      end
      if (rst_i) {kinds_in_flight_q[kind], waited_q[kind], requests_q[kind], loads_o[kind]} <= '0;
    end
  end

  tandem_divide #(
    .DividendBits(WaitBits + TimeFractionBits), .DivisorBits($bits(epoch_cycles_t)),
    .QuotientBits($bits(mean_time_t))
  ) u_divide (
    .clk_i, .rst_i, .start_i(ticked_q), .dividend_i({all_waited_q, TimeFractionBits'(0)}),
    .divisor_i(all_requests_q), .done_o(divided), .quotient_o(mean)
  );

  assign in_flight_o = in_flight_t'(in_flight_q);
  assign lines       = commit_i ? lines_i : '0;

  always_ff @(posedge clk_i) begin
    in_flight_q <= in_flight_q + FlightBits'(commit_i) - FlightBits'(answered_i[0]) -
                   FlightBits'(answered_i[1]);

    ticked_q <= tick_i;
    if (tick_i) begin
      all_waited_q   <= waited_q[0] + waited_q[1];
      all_requests_q <= requests_q[0] + requests_q[1];
      lines_q        <= epoch_count_t'(lines);
      stats_o.lines  <= lines_q;
    end else if (measure_i) begin
      lines_q <= lines_q + epoch_count_t'(lines);
    end

    done_o <= divided;
    if (divided && all_requests_q != 0) stats_o.mean_time <= mean;

    if (rst_i) {in_flight_q, lines_q, stats_o, ticked_q, done_o} <= '0;
  end

endmodule
