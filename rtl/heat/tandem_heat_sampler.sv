// Decides how many of the accesses that miss the cache of counts are worth a fetch from DRAM.
//
// All are, until the misses are an overload: while DRAM is busy they come more often than one in 64
// cycles, and the excess has used up an allowance for bursts. Then each fetch adds to a pressure,
// of which each step halves the share that is fetched. Time relieves it by one fetch in 256 cycles,
// which is the share of DRAM that counting can rely on. A long backlog adds pressure too.
//
// A draw is made before its access is looked at, and stands until that access has been used. So an
// access that is chosen with a chance of 2**-shift, and counted 2**shift times, biases no count.
module tandem_heat_sampler
  import tandem_heat_pkg::*;
#(
  parameter int Allowance = 2048  // misses; a power of two
) (
  input  logic      clk_i,
  input  logic      rst_i,
  input  logic      exact_i,  // choose every access

  // The load
  input  logic      busy_i,  // DRAM has a queue
  input  logic      long_i,  // the backlog is long

  // The draw for the oldest access of the backlog, and what became of that access
  output logic      chosen_o,
  output shift_t    shift_o,
  input  logic      used_i,
  input  logic      fetched_i,  // though it could have been left out
  input  logic      left_out_i,

  input  logic      tick_i,  // an epoch has been counted
  output sampling_t status_o
);

  localparam int StepBits = 4;  // of the pressure, for each halving

  // The excess stops a quarter above the allowance, so an overload soon ends with its cause.
  logic [$clog2(Allowance):0]         excess_q;
  logic [$bits(shift_t)+StepBits-1:0] pressure_q;
  logic [7:0]                         clock_q;
  logic [22:0]                        noise_q;
  logic                               missed_q, overloaded, capped, rises_q, falls_q;
  shift_t                             shift, peaks_q[2];

  assign overloaded = excess_q[$clog2(Allowance)];
  assign capped     = overloaded && excess_q[$clog2(Allowance)-2];
  assign shift      = exact_i ? '0 : pressure_q[StepBits+:$bits(shift_t)];

  always_ff @(posedge clk_i) begin
    clock_q  <= clock_q + 1'b1;
    missed_q <= (fetched_i || left_out_i) && busy_i;
    if (missed_q && clock_q[5:0] != 0 && !capped) excess_q <= excess_q + 1'b1;
    if (!missed_q && clock_q[5:0] == 0 && excess_q != 0) excess_q <= excess_q - 1'b1;

    rises_q <= (fetched_i && overloaded) || (long_i && clock_q[2:0] == 1);
    falls_q <= clock_q[3:0] == 0 && (clock_q[7:4] == 0 || !overloaded);
    if (rises_q && !falls_q && pressure_q != '1) pressure_q <= pressure_q + 1'b1;
    if (falls_q && !rises_q && pressure_q != 0) pressure_q <= pressure_q - 1'b1;

    // x^23 + x^18 + 1, by eight steps at once, so that no two draws share a bit.
    if (used_i || shift == 0) begin
      noise_q  <= {noise_q[14:0], ~(noise_q[22:15] ^ noise_q[17:10])};
      chosen_o <= (noise_q[6:0] & ~(7'h7F << shift)) == 0;
      shift_o  <= shift;
    end

    if (shift_o > peaks_q[0]) peaks_q[0] <= shift_o;
    if (tick_i) peaks_q <= '{shift_o, peaks_q[0]};
    status_o.shift <= shift_o;
    status_o.peak  <= peaks_q[0] > peaks_q[1] ? peaks_q[0] : peaks_q[1];
    if (left_out_i) status_o.left_out <= status_o.left_out + 1'b1;

    if (rst_i) begin
      {excess_q, pressure_q, clock_q, noise_q, missed_q, rises_q, falls_q, shift_o, status_o} <= '0;
      chosen_o <= 1'b1;
      peaks_q  <= '{default: '0};
    end
  end

endmodule
