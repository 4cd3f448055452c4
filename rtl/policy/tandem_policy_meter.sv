// Measures one tier over an epoch: the lines that tenants asked of it, and its mean access time,
// from commit to the medium's answer.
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
  input  logic        read_done_i,
  input  logic        write_done_i,

  // The measures
  output in_flight_t  in_flight_o,
  output logic        done_o,
  output tier_stats_t stats_o
);

  localparam int FlightBits = $clog2(MaxInFlight + 1);
  localparam int WaitBits   = FlightBits + $bits(epoch_cycles_t);

  logic [FlightBits-1:0] in_flight_q;
  logic [WaitBits-1:0]   waited_q;
  epoch_cycles_t         requests_q, last_requests_q;
  epoch_count_t          lines_q;
  mean_time_t            mean;
  logic                  divided;
  lines_t                lines;

  tandem_divide #(
    .DividendBits(WaitBits + TimeFractionBits), .DivisorBits($bits(epoch_cycles_t)),
    .QuotientBits($bits(mean_time_t))
  ) u_divide (
    .clk_i, .rst_i, .start_i(tick_i), .dividend_i({waited_q, TimeFractionBits'(0)}),
    .divisor_i(last_requests_q), .done_o(divided), .quotient_o(mean)
  );

  assign in_flight_o = in_flight_t'(in_flight_q);
  assign lines       = commit_i ? lines_i : '0;

  always_ff @(posedge clk_i) begin
    in_flight_q <= in_flight_q + FlightBits'(commit_i) - FlightBits'(read_done_i) -
                   FlightBits'(write_done_i);

    if (tick_i) begin
      waited_q        <= '0;
      requests_q      <= epoch_cycles_t'(commit_i);
      lines_q         <= epoch_count_t'(lines);
      last_requests_q <= requests_q;
      stats_o.lines   <= lines_q;
    end else if (measure_i) begin
      waited_q   <= waited_q + WaitBits'(in_flight_q);
      requests_q <= requests_q + epoch_cycles_t'(commit_i);
      lines_q    <= lines_q + epoch_count_t'(lines);
    end

    done_o <= divided;
    if (divided && last_requests_q != 0) stats_o.mean_time <= mean;

    if (rst_i) begin
      in_flight_q <= '0;
      waited_q    <= '0;
      requests_q  <= '0;
      lines_q     <= '0;
      stats_o     <= '0;
      done_o      <= 1'b0;
    end
  end

endmodule
