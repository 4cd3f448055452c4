// Lends the hot and cold searches to software while no hardware policy needs them. Each epoch
// starts both anew. Under any other policy a request is answered at once, with nothing found.
module tandem_policy_lend
  import tandem_heat_pkg::*;
  import tandem_policy_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        tick_i,     // an epoch has been counted
  input  logic        allowed_i,  // no hardware policy runs
  input  logic        taken_i,    // one still has the searches
  output logic        lent_o,     // a search runs for software

  // The registers
  input  logic [1:0]  ask_i,  // hot, cold; each is ignored while any is busy
  output candidates_t candidates_o,

  // The searches
  output search_t     hot_o,
  input  found_t      hot_i,
  output search_t     cold_o,
  input  found_t      cold_i
);

  logic [1:0] asked_q, running_q, found_q, next, done;
  logic       stale_q, free, restart;

  assign lent_o  = running_q != 0;
  assign free    = allowed_i && !taken_i && !lent_o;
  assign restart = free && stale_q;
  assign next    = free ? asked_q : '0;
  assign done    = {cold_i.done, hot_i.done};
  assign hot_o   = '{restart: restart, next: next[0]};
  assign cold_o  = '{restart: restart, next: next[1]};

  assign candidates_o = '{
    busy: ask_i != 0 || asked_q != 0 || lent_o,
    hot:  found_q[0] ? {1'b1, hot_i.key.page, hot_i.count} : '0,
    cold: found_q[1] ? {1'b1, cold_i.key.page, cold_i.count} : '0
  };

  always_ff @(posedge clk_i) begin
    stale_q   <= tick_i || (stale_q && !restart);
    running_q <= (running_q & ~done) | next;
    found_q   <= allowed_i ? found_q | (running_q & done & {cold_i.found, hot_i.found}) : '0;
    if (free || !allowed_i) asked_q <= '0;
    if (asked_q == 0 && !lent_o && ask_i != 0) begin
      asked_q <= ask_i;
      found_q <= found_q & ~ask_i;
    end
    if (rst_i) {stale_q, asked_q, running_q, found_q} <= {1'b1, 6'b0};
  end

  logic unused_fields;
  assign unused_fields = ^{hot_i, cold_i};

endmodule
