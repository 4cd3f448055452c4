// The scheduler's policy: of the entries that could go, which goes next? The mode names the best
// class that has any, and the oldest of that class wins.
//
// - FIFO: all are one class.
// - Read-first: the leveler's and the overdue; then reads; then writes.
// - Fair: the leveler's; then those of tenants with credit; then the others.
//
// Latency: one cycle, so what it offers may no longer be able to go.
module tandem_schedule_pick
  import tandem_pkg::*;
  import tandem_host_pkg::*;
  import tandem_qos_pkg::*;
  import tandem_nvm_pkg::*;
#(
  parameter int Window   = 16,
  parameter int Tenants  = 3,
  parameter int SlotBits = 3
) (
  input  logic               clk_i,
  input  logic               rst_i,
  input  schedule_t          settings_i,
  input  weight_t            weights_i[Tenants],

  // What enters the ports, and the queue
  input  arrival_t           write_arrivals_i[Tenants-1],
  input  logic [Window-1:0]  added_i,
  input  tag_t               added_tag_i,
  input  logic               added_write_i,
  input  logic [Window-1:0]  hurried_i,  // a read waits for these

  // The queue's entries
  input  logic [Window-1:0]  heads_i,    // no earlier request to their line is left
  input  logic [Window-1:0]  ready_i,    // and their bank has room
  input  logic [Window-1:0]  present_i,  // they have not been picked yet
  output logic [Window-1:0]  pick_o,

  // What was sent costs its tenant
  input  logic [Tenants-1:0] charge_i,
  input  cost_t              cost_i
);

  typedef logic [Window-1:0] entries_t;

  // An entry is overdue once it has seen four ticks, a quarter of the deadline apart. For a
  // tenant's write, those that it saw in its port count too.
  logic [$bits(settings_i.deadline)-3:0] timer_q;
  logic                                  tick, tick_q;
  logic [7:0]                            ticks_q, seen;

  logic [7:0] arrived[Tenants-1];

  assign tick = timer_q >= settings_i.deadline[$bits(settings_i.deadline)-1:2];

  for (genvar p = 0; p < Tenants - 1; p++) begin : gen_port
    logic [7:0] stamps_q[2**SlotBits];

    always_ff @(posedge clk_i) begin
      if (write_arrivals_i[p].valid) stamps_q[SlotBits'(write_arrivals_i[p].slot)] <= ticks_q;
    end
    assign arrived[p] = stamps_q[SlotBits'(added_tag_i.slot)];

    logic unused_slot_bits;
    assign unused_slot_bits = ^write_arrivals_i[p];
  end

  always_comb begin
    seen = '0;
    for (int p = 0; p < Tenants - 1; p++) begin
      if (added_write_i && int'(added_tag_i.source) == p) seen = ticks_q - arrived[p];
    end
  end

  entries_t ages_q[4], owners_q[Tenants], older_q[Window], writes_q, own_q, candidates_q;
  entries_t first, second, rest, candidates;

  logic [Tenants-1:0] waiting, favored, barred;

  tandem_schedule_fair #(.Tenants(Tenants)) u_fair (
    .clk_i, .rst_i(rst_i || settings_i.mode != ScheduleFair), .weights_i, .waiting_i(waiting),
    .charge_i, .cost_i, .favored_o(favored), .barred_o(barred)
  );

  always_comb begin
    for (int t = 0; t < Tenants; t++) waiting[t] = |(heads_i & owners_q[t]);
  end

  always_comb begin
    {first, second, rest} = {entries_t'(0), entries_t'(0), ready_i};
    if (settings_i.mode == ScheduleReadFirst) begin
      first  = ready_i & (own_q | ages_q[3]);
      second = ready_i & ~writes_q;
    end else if (settings_i.mode == ScheduleFair) begin
      first = ready_i & own_q;
      for (int t = 0; t < Tenants; t++) begin
        if (favored[t]) second |= ready_i & owners_q[t];
        if (barred[t]) rest &= ~owners_q[t];
      end
    end
  end

  assign candidates = candidates_q & present_i;

  always_comb begin
    pick_o = '0;
    if (|candidates) begin
      for (int e = 0; e < Window; e++) pick_o[e] = candidates[e] && !(|(older_q[e] & candidates));
    end
  end

  function automatic entries_t marked(entries_t entries, entries_t added, logic mark);
    return (entries & ~added) | (mark ? added : '0);
  endfunction

  always_ff @(posedge clk_i) begin
    candidates_q <= |first ? first : |second ? second : rest;

    timer_q   <= rst_i || tick ? 1 : timer_q + 1'b1;
    tick_q    <= tick;
    ticks_q   <= rst_i ? '0 : ticks_q + 8'(tick);
    ages_q[0] <= marked(ages_q[0] | {Window{tick_q}}, added_i, seen > 0);
    ages_q[1] <= marked(ages_q[1] | (tick_q ? ages_q[0] : '0), added_i, seen > 1);
    ages_q[2] <= marked(ages_q[2] | (tick_q ? ages_q[1] : '0), added_i, seen > 2);
    ages_q[3] <= marked(ages_q[3] | (tick_q ? ages_q[2] : '0) | hurried_i, added_i, seen > 3);

    if (|added_i) begin
      writes_q <= marked(writes_q, added_i, added_write_i);
      own_q    <= marked(own_q, added_i, added_tag_i.source == SourceWear);
      for (int t = 0; t < Tenants; t++) begin
        owners_q[t] <= marked(owners_q[t], added_i,
                              payer_of(added_tag_i) == payer_at(t, Tenants - 1));
      end
      for (int e = 0; e < Window; e++) older_q[e] <= (added_i[e] ? '1 : older_q[e]) & ~added_i;
    end
    if (rst_i) candidates_q <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^{settings_i, added_tag_i};

endmodule
