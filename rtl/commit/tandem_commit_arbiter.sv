// Chooses which requester is looked up next. One that was refused sleeps until the cause has
// passed, so that it takes no lookup cycles from the others.
//
// Waking everyone and letting them race could starve one for ever. So one stalled requester at a
// time has priority: it has a queue entry that the others cannot take, and first call on the table
// and on the zeroing of pages. Priority moves on, round robin, once it has got through. A throttled
// requester is not stalled in this sense, so it never holds up another. While the one with priority
// waits for zeros, those that it waits for inherit its priority: the zeros and the table.
//
// A channel's new requests wait while its parked ones are awake. Otherwise each new one with the
// same ID would be parked behind the last, and the channel would never catch up.
//
// The choice is made a cycle ahead, because it selects the address of every RAM of the cache. It is
// granted if that requester then has a lookup. Throughput: one a cycle.
module tandem_commit_arbiter
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_commit_pkg::*;
#(
  parameter  int Channels   = 2,
  parameter  int Misses     = 4,
  localparam int Requesters = 2 * Channels + 2  // new, then parked, then zeros, then the table
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  control_t              control_i,

  // The cycle before
  input  logic [Channels-1:0]   soon_i,    // it is likely to have a new lookup

  // Cycle 0
  input  logic [Requesters-1:0] valid_i,
  input  logic                  hold_i,    // grant nothing
  output logic [Requesters-1:0] choice_o,  // from a register
  output logic [Requesters-1:0] grant_o,

  // Cycle 3
  input  logic [Requesters-1:0] accept_i,
  input  logic [Requesters-1:0] retry_i,
  input  verdict_t              verdict_i,

  // What the sleepers wait for
  input  logic [Channels-1:0]   has_parked_i,
  input  logic [Misses-1:0]     misses_i,  // in flight, by tag
  input  logic                  can_fetch_i,
  input  logic                  can_zero_i,
  input  logic [Channels-1:0]   open_i,    // its budget lets it use the NVM
  input  room_t [Paths-1:0]     rooms_i,

  output logic [Channels-1:0]   throttled_o,      // from such a refusal until it is accepted
  output logic [Requesters-1:0] favored_o,        // those with priority
  output logic                  table_claimed_o,  // by them, so no other may begin a miss
  output logic                  zeros_claimed_o   // nor have a page zeroed
);

  typedef logic [Requesters-1:0] set_t;

  localparam int Causes = 2 ** $bits(wait_e);

  // A lock lasts for tens of cycles at least, so polling it now and then loses little.
  localparam int LockPollBits = 3;

  set_t                              enabled, awake, wanting, next, resting_q;
  logic [index_bits(Requesters)-1:0] unused_index;

  assign enabled = {{2{control_i.serve_core}}, {2 * Channels{control_i.serve_tenants}}};
  assign awake   = ~retry_i & ~resting_q;
  assign wanting = (valid_i | set_t'(soon_i)) & awake;
  assign grant_o = hold_i ? '0 : choice_o & valid_i & awake;

  // One whose last lookup is being granted still seems to want more. It comes last in the round, so
  // it takes no cycle from another.
  tandem_arbiter #(.Width(Requesters)) u_arbiter (
    .clk_i, .rst_i, .request_i(wanting), .advance_i(|wanting && !hold_i), .grant_o(next),
    .index_o(unused_index)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) choice_o <= '0;
    else if (!hold_i) choice_o <= next;
  end

  function automatic set_t told(wait_e cause);
    return verdict_i.cause == cause ? retry_i : '0;
  endfunction

  // Who must go on waiting for something that is there for anyone, or only for the favored one.
  function automatic set_t without(logic any, logic favored);
    return any ? '0 : favored ? ~favored_o : '1;
  endfunction

  // Sleeping. A new request is parked rather than wait for its entry.
  set_t                      waiting_q[Causes], waiting_d[Causes], blocked[Causes], asleep;
  logic [$clog2(Misses)-1:0] misses_q[Channels:Requesters-1];
  logic [LockPollBits-1:0]   poll_q;
  logic [Channels-1:0]       catching_up;

  always_comb begin
    blocked[WaitEntry] = retry_i;
    for (int r = Channels; r < Requesters; r++) blocked[WaitEntry][r] |= misses_i[misses_q[r]];
    blocked[WaitEntry][Channels-1:0] = '0;

    blocked[WaitTable]  = without(can_fetch_i && !table_claimed_o, can_fetch_i);
    blocked[WaitLock]   = poll_q != 0 ? '1 : '0;
    blocked[WaitBudget] = {2'b00, ~open_i, ~open_i};
    blocked[WaitZeros]  = without(can_zero_i && !zeros_claimed_o, can_zero_i);
    for (int p = 0; p < Paths; p++) begin
      blocked[int'(WaitDram)+p] = without(rooms_i[p].any, rooms_i[p].favored);
    end

    asleep = '0;
    for (int cause = 0; cause < Causes; cause++) begin
      waiting_d[cause] = (waiting_q[cause] | told(wait_e'(cause))) & blocked[cause];
      asleep |= waiting_d[cause];
    end
    if (control_i.failed) asleep = '0;
    catching_up = has_parked_i & ~asleep[Channels+:Channels];
  end

  always_ff @(posedge clk_i) begin
    poll_q    <= poll_q + 1'b1;
    waiting_q <= waiting_d;
    resting_q <= asleep | ~enabled | set_t'(catching_up);
    for (int r = Channels; r < Requesters; r++) begin
      if (retry_i[r] || rst_i) misses_q[r] <= rst_i ? '0 : $clog2(Misses)'(verdict_i.miss);
    end
    if (rst_i) begin
      poll_q    <= '0;
      waiting_q <= '{default: '0};
      resting_q <= '1;
    end
  end

  // Priority. A requester whose entry was evicted before it could use it also claims the table, so
  // that in the end no other fill is left to evict it.
  set_t turn_q, stalled_q, throttled_q, needs_table_q, needs_zeros_q, awaited_q, evicted_q;
  set_t replied, unstalled;

  assign favored_o   = turn_q | {{2{zeros_claimed_o}}, {2 * Channels{1'b0}}};
  assign replied     = accept_i | retry_i;
  assign unstalled   = accept_i | told(WaitLock) | told(WaitBudget) | ~enabled;
  assign throttled_o = throttled_q[0+:Channels] | throttled_q[Channels+:Channels];

  always_ff @(posedge clk_i) begin
    throttled_q   <= (throttled_q | told(WaitBudget)) & ~accept_i;
    stalled_q     <= (stalled_q | retry_i) & ~unstalled;
    needs_table_q <= (needs_table_q & ~replied | told(WaitTable)) & enabled;
    needs_zeros_q <= (needs_zeros_q & ~replied | told(WaitZeros)) & enabled;
    awaited_q     <= (awaited_q | told(WaitEntry)) & ~unstalled;
    evicted_q     <= (evicted_q | (verdict_i.fetched ? awaited_q & retry_i : '0)) & ~unstalled;

    table_claimed_o <= |(favored_o & (needs_table_q | evicted_q));
    zeros_claimed_o <= |(turn_q & needs_zeros_q);
    if (!(|(turn_q & stalled_q & ~accept_i))) begin
      turn_q <= {turn_q[Requesters-2:0], turn_q[Requesters-1]};
    end

    if (rst_i) begin
      {throttled_q, stalled_q, needs_table_q, needs_zeros_q, awaited_q, evicted_q} <= '0;
      {table_claimed_o, zeros_claimed_o}                                           <= '0;
      turn_q                                                                       <= set_t'(1);
    end
  end

  logic unused_fields;
  assign unused_fields = ^{control_i, verdict_i, throttled_q};

endmodule
