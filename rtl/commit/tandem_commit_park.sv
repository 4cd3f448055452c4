// Where one channel's requests wait for their entries, so that later ones can pass them or begin
// misses of their own. They are looked up again in the order in which they came.
//
// It has a place for each of the channel's tags, so it is never full.
module tandem_commit_park
  import tandem_pkg::*;
  import tandem_commit_pkg::*;
#(
  parameter int Outstanding = 8
) (
  input  logic                   clk_i,
  input  logic                   rst_i,

  // The lookup in cycle 3: a new one that is parked, or one from here with its reply
  input  lookup_t                replied_i,
  input  logic                   park_i,
  input  logic                   accept_i,
  input  logic                   retry_i,

  // Its lookups
  output logic                   valid_o,
  output lookup_t                lookup_o,
  input  logic                   grant_i,

  output logic [Outstanding-1:0] parked_o   // by tag, with the one that is parked in this cycle
);

  logic [Outstanding-1:0] parked_q, replied;
  lookup_t                stored;

  // Its predecessor is either ahead of it here, or has committed.
  always_comb begin
    stored       = replied_i;
    stored.after = '0;
  end

  tandem_replay #(.Width($bits(lookup_t)), .Depth(Outstanding)) u_queue (
    .clk_i, .rst_i, .push_i(park_i), .data_i(stored), .arm_i(park_i), .valid_o, .data_o(lookup_o),
    .grant_i, .accept_i, .retry_i
  );
  tandem_decode #(.Width(Outstanding)) u_replied (
    .valid_i(park_i || accept_i), .index_i($clog2(Outstanding)'(replied_i.slot)),
    .onehot_o(replied)
  );

  assign parked_o = park_i ? parked_q | replied : parked_q;

  always_ff @(posedge clk_i) parked_q <= rst_i ? '0 : parked_q ^ replied;

endmodule
