// How many accesses pay for a swap, at the tiers' present mean access times F (DRAM) and S (NVM)?
//
// A swap moves its lines in bursts, several at a time, and costs about as much as lone accesses to
// 3/16 of a page's lines in the NVM. An access that moves to DRAM saves S, and costs F and the
// delay that it adds to DRAM's other accesses, taken as F / 2. So
//
//     threshold = 3/16 Lines * S / (S - 1.5 F)
//
// It rises as DRAM's queues grow or the NVM's shrink. From 4 Lines on, no swap is `worthwhile_o`.
//
// The times follow Little's law over the last 2**MemoryBits requests or so: a sum gains the
// requests in flight in each cycle, and loses its own mean with each request. A write to DRAM is
// answered before it is done, so it counts as a quarter of a request, lest DRAM look faster than it
// is. The outputs follow within some 40 cycles.
//
// A tier without requests keeps its time, but a long F would then bar the very swaps that bring
// DRAM requests. So while DRAM has long had under one request in 17, the NVM's count as its own
// too.
module tandem_policy_threshold
  import tandem_pkg::*;
  import tandem_policy_pkg::*;
#(
  parameter  int Lines         = 64,  // of a page
  parameter  int MemoryBits    = 10,
  localparam int ThresholdBits = $clog2(4 * Lines)
) (
  input  logic                     clk_i,
  input  logic                     rst_i,

  // The tenants' requests
  input  in_flight_t [1:0]         in_flight_i,  // by tier: DRAM, NVM
  input  logic                     request_i,    // one enters a tier
  input  logic                     nvm_i,
  input  logic                     write_i,

  // The result
  output logic                     worthwhile_o,
  output logic [ThresholdBits-1:0] threshold_o   // the last that was
);

  localparam int TimeBits = 14;
  localparam int SumBits  = TimeBits + MemoryBits;
  localparam int WorkBits = TimeBits + $clog2(Lines / 8);

  logic [1:0]          dram_writes_q, counted;
  logic [8:0]          neglect_q;  // gains 1 with a request to the NVM, and loses 16 with another
  logic                neglected;
  logic [TimeBits-1:0] times[2];

  assign neglected  = neglect_q[8];
  assign counted[0] = request_i && (nvm_i ? neglected : !write_i || &dram_writes_q);
  assign counted[1] = request_i && nvm_i;

  always_ff @(posedge clk_i) begin
    if (request_i && (nvm_i ? !neglected : neglect_q >= 16)) begin
      neglect_q <= neglect_q + (nvm_i ? 9'd1 : -9'd16);
    end
    if (rst_i) neglect_q <= '0;
  end

  for (genvar tier = 0; tier < 2; tier++) begin : gen_tier
    logic [SumBits-1:0]       sum_q;
    logic signed [TimeBits:0] change_q;

    assign times[tier] = sum_q[SumBits-1-:TimeBits];

    // The sum stops growing at half its range.
    always_ff @(posedge clk_i) begin
      change_q <= (sum_q[SumBits-1] ? '0 : (TimeBits + 1)'(in_flight_i[tier])) -
                  (counted[tier] ? {1'b0, times[tier]} : '0);
      sum_q    <= sum_q + SumBits'(change_q);
      if (rst_i) {sum_q, change_q} <= '0;
    end
  end

  logic [TimeBits-1:0]      dram_cost_q, nvm_cost_q;  // each time and a half
  logic [TimeBits:0]        saving_q;  // signed
  logic [ThresholdBits-1:0] quotient;
  logic                     start_q, done, worthwhile;

  assign worthwhile = !saving_q[TimeBits] && quotient != '0 && quotient != '1;

  tandem_divide #(
    .DividendBits(WorkBits), .DivisorBits(TimeBits), .QuotientBits(ThresholdBits)
  ) u_divide (
    .clk_i, .rst_i, .start_i(start_q), .dividend_i(WorkBits'(nvm_cost_q) << $clog2(Lines / 8)),
    .divisor_i(saving_q[TimeBits-1:0]), .done_o(done), .quotient_o(quotient)
  );

  always_ff @(posedge clk_i) begin
    if (request_i && !nvm_i && write_i) dram_writes_q <= dram_writes_q + 1'b1;
    dram_cost_q <= times[0] + (times[0] >> 1);
    nvm_cost_q  <= times[1] + (times[1] >> 1);

    start_q <= done;
    if (start_q) saving_q <= {1'b0, times[1]} - {1'b0, dram_cost_q};
    if (done) worthwhile_o <= worthwhile;
    if (done && worthwhile) threshold_o <= quotient;
    if (rst_i) begin
      {dram_writes_q, dram_cost_q, nvm_cost_q, worthwhile_o} <= '0;
      start_q                                                <= 1'b1;
    end
  end

endmodule
