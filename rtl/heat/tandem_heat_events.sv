// A queue of accesses for software: those that take their page's count across a threshold, and a
// random sample of all. An access that finds the queue full is only counted. One that the counts
// left out can still be sampled here, with a count of 0.
//
// Latency: five cycles. Throughput: one access a cycle.
module tandem_heat_events
  import tandem_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter int PageBits = 14,
  parameter int Depth    = 512
) (
  input  logic         clk_i,
  input  logic         rst_i,
  input  counted_t     counted_i,

  // The registers
  input  watch_t       watch_i,
  input  write_shift_t write_shift_i,
  input  cycle_t       now_i,
  input  logic         next_i,   // drops the oldest event
  output event_t       event_o,  // that one
  output logic [15:0]  lost_o    // events that found the queue full
);

  typedef struct packed {
    logic                persistent;
    logic                nvm;
    logic                write;
    tenant_t             tenant;
    logic [PageBits-1:0] page;
  } what_t;

  logic [1:0]  valid_q, watched_q;
  what_t       whats_q[3], what;
  total_t      totals_q[3], step_q, before_q;
  logic [22:0] noise_q;  // x^23 + x^18 + 1; chance rather than a period, which a loop could match
  logic        sampled_q, crossed_q, reached, doubled, full, push, valid, sampled, crossed;
  total_t      count;
  cycle_t      cycle;
  access_t     access;

  assign access  = counted_i.access;
  assign reached = totals_q[1] >= total_t'(watch_i.threshold);
  assign doubled = (before_q ^ totals_q[1]) > before_q;  // the highest set bit has moved
  assign push    = sampled_q || crossed_q;

  always_ff @(posedge clk_i) begin
    valid_q     <= {valid_q[0], counted_i.valid};
    watched_q   <= {watched_q[0], watch_i.threshold != 0 && (access.nvm || watch_i.dram)};
    whats_q[0]  <= '{
      persistent: access.persistent, nvm: access.nvm, write: access.write,
      tenant: access.tenant, page: PageBits'(access.page)
    };
    totals_q[0] <= counted_i.known ? total(counted_i.now, write_shift_i) : '0;
    step_q      <= weighted(counted_i, write_shift_i);

    whats_q[1:2]  <= whats_q[0:1];
    totals_q[1:2] <= totals_q[0:1];
    before_q      <= totals_q[0] - step_q;

    crossed_q <= valid_q[1] && watched_q[1] && reached &&
                 (before_q < total_t'(watch_i.threshold) || (watch_i.doubling && doubled));
    sampled_q <= valid_q[1] && 17'(noise_q[15:0]) < watch_i.chance;

    noise_q <= {noise_q[21:0], !(noise_q[22] ^ noise_q[17])};
    if (push && full) lost_o <= lost_o + 1'b1;
    if (rst_i) {valid_q, crossed_q, sampled_q, noise_q, lost_o} <= '0;
  end

  logic [$clog2(Depth):0] unused_level;

  tandem_deep_fifo #(
    .Width(2 + $bits(what_t) + $bits(total_t) + $bits(cycle_t)), .Depth(Depth)
  ) u_queue (
    .clk_i, .rst_i, .clear_i(1'b0), .push_i(push),
    .data_i({sampled_q, crossed_q, whats_q[2], totals_q[2], now_i}), .full_o(full),
    .level_o(unused_level), .valid_o(valid), .ready_i(next_i),
    .data_o({sampled, crossed, what, count, cycle})
  );

  assign event_o = '{
    valid: valid, sampled: sampled, crossed: crossed, persistent: what.persistent, nvm: what.nvm,
    write: what.write, tenant: what.tenant, page: page_t'(what.page), count: count, cycle: cycle
  };

  logic unused_fields;
  assign unused_fields = ^{counted_i, access};

endmodule
