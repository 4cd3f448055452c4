// Which tier is faster under its present load, and how many accesses pay for a move to it?
//
// Each tier is a queue, and its mean access time, waiting included, follows from Little's law. An
// access that moves from the slow tier to the fast one saves the difference. A swap reads and
// writes its lines in bursts, and costs about as much as lone accesses to 3/8 of them in the slow
// tier. So
//
//     threshold = 3/8 * Lines * slow / (slow - fast)
//
// It rises as the times meet. Once it is twice a page's lines, no swap is `worthwhile_o`. The NVM
// passes for the fast tier only while DRAM has a standing queue, which is what a demotion relieves,
// and takes half as long again: near the balance, the queue jumps from tier to tier with each swap.
//
// The times are those of the last 2**MemoryBits requests or so: a sum gains the requests in flight
// in each cycle, and loses its own mean with each request. A write to DRAM is answered before it is
// done, so it counts as a quarter of a request, lest DRAM look faster than it is. The outputs
// follow within some 40 cycles.
//
// A tier without requests keeps its time, but a long one in DRAM would then bar the very swaps that
// bring it requests. So while DRAM has long had under one request in 17, the NVM's count as its own
// too.
module tandem_policy_threshold
  import tandem_pkg::*;
  import tandem_policy_pkg::*;
#(
  parameter  int Lines         = 64,  // of a page
  parameter  int MemoryBits    = 10,
  localparam int ThresholdBits = $clog2(2 * Lines)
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
  output logic                     demoting_o,   // the fast tier is the NVM
  output logic [ThresholdBits-1:0] threshold_o   // the last that was
);

  localparam int TimeBits = 14;
  localparam int SumBits  = TimeBits + MemoryBits;
  localparam int WorkBits = TimeBits + 2 + $clog2(Lines / 8);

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

  // DRAM has a standing queue if it has mostly held more than Queue requests.
  localparam int Queue = 12;

  logic [13:0] queueing_q;
  logic        queues_q;

  always_ff @(posedge clk_i) begin
    queues_q <= int'(in_flight_i[0]) > Queue;
    if (queueing_q[13-:4] != {4{queues_q}}) queueing_q <= queueing_q + (queues_q ? 14'd1 : '1);
    if (rst_i) queueing_q <= '0;
  end

  logic [TimeBits-1:0]      slow_q, fast_q, margin_q;
  logic [TimeBits+1:0]      cost_q;    // in eighths of the lines
  logic [TimeBits:0]        saving_q;  // signed
  logic [ThresholdBits-1:0] quotient;
  logic [2:0]               reversed_q;  // the NVM is the fast tier; it moves along with the times
  logic                     start_q, done, worthwhile;

  assign worthwhile = !saving_q[TimeBits] && quotient != '0 && quotient != '1;

  tandem_divide #(
    .DividendBits(WorkBits), .DivisorBits(TimeBits), .QuotientBits(ThresholdBits)
  ) u_divide (
    .clk_i, .rst_i, .start_i(start_q), .dividend_i(WorkBits'(cost_q) << $clog2(Lines / 8)),
    .divisor_i(saving_q[TimeBits-1:0]), .done_o(done), .quotient_o(quotient)
  );

  always_ff @(posedge clk_i) begin
    if (request_i && !nvm_i && write_i) dram_writes_q <= dram_writes_q + 1'b1;

    margin_q      <= times[1] + (times[1] >> 1);
    reversed_q[0] <= queueing_q[13] && times[0] > margin_q;
    reversed_q[1] <= reversed_q[0];
    slow_q        <= times[!reversed_q[0]];
    fast_q        <= times[reversed_q[0]];
    cost_q        <= {2'b0, slow_q} + {1'b0, slow_q, 1'b0};

    start_q <= done;
    if (start_q) {reversed_q[2], saving_q} <= {reversed_q[1], {1'b0, slow_q} - {1'b0, fast_q}};
    if (done) worthwhile_o <= worthwhile;
    if (done && worthwhile) {demoting_o, threshold_o} <= {reversed_q[2], quotient};
    if (rst_i) begin
      {dram_writes_q, reversed_q, slow_q, fast_q, cost_q} <= '0;
      {worthwhile_o, demoting_o, threshold_o}             <= '0;
      start_q                                             <= 1'b1;
    end
  end

endmodule
