// Chooses which requester is looked up next. A requester that was refused sleeps until the cause
// has passed, so that it takes no lookup cycles from the others.
//
// Waking everyone and letting them race could starve one for ever. So one stalled requester at a
// time is senior: it has first call on the table, and a queue entry that the others cannot take.
// Seniority moves on, round robin, once it has got through. A throttled requester is not stalled
// in this sense, so it never holds up another.
module tandem_map_issue
  import tandem_pkg::*;
#(
  parameter  int Requesters = 3,
  localparam int IndexBits  = index_bits(Requesters)
) (
  input  logic                  clk_i,
  input  logic                  rst_i,

  input  logic [Requesters-1:0] valid_i,
  input  logic [Requesters-1:0] enable_i,
  input  logic                  hold_i,
  output logic [Requesters-1:0] grant_o,
  output logic [Requesters-1:0] choice_o,  // the grant but for `hold_i`, and so known earlier
  output logic [IndexBits-1:0]  index_o,

  input  logic [Requesters-1:0] accept_i,
  input  logic [Requesters-1:0] retry_i,
  input  verdict_e              verdict_i,

  input  logic                  failed_i,
  input  logic                  table_busy_i,
  input  logic [Requesters-1:0] open_i,
  input  logic [1:0]            room_i,         // by tier: DRAM, NVM
  input  logic [1:0]            senior_room_i,

  output logic [Requesters-1:0] throttled_o,     // from such a refusal until it is accepted
  output logic [Requesters-1:0] backlog_o,       // they wait for their turn at the table
  output logic [Requesters-1:0] senior_o,
  output logic                  table_claimed_o  // the senior needs the table
);

  typedef logic [Requesters-1:0] set_t;

  // A lock lasts for tens of cycles at least, so polling it now and then loses little.
  localparam int LockPollBits = 3;

  set_t on_table_q, on_lock_q, on_qos_q, on_dram_q, on_nvm_q, asleep_q;
  set_t on_table_d, on_lock_d, on_qos_d, on_dram_d, on_nvm_d;
  set_t stalled_q, needs_table_q, eligible;
  logic [LockPollBits-1:0] poll_q;

  assign eligible  = valid_i & enable_i & ~retry_i & ~asleep_q;
  assign grant_o   = hold_i ? '0 : choice_o;
  assign backlog_o = needs_table_q;

  tandem_arbiter #(.Width(Requesters)) u_arbiter (
    .clk_i, .rst_i, .request_i(eligible), .advance_i(|eligible && !hold_i), .grant_o(choice_o),
    .index_o
  );

  function automatic set_t told(verdict_e verdict);
    return verdict_i == verdict ? retry_i : '0;
  endfunction

  function automatic set_t without_room(logic nvm);
    return room_i[nvm] ? '0 : senior_room_i[nvm] ? ~senior_o : '1;
  endfunction

  always_comb begin
    on_table_d = table_busy_i ? on_table_q | told(VerdictWaitFill) | told(VerdictWaitTable) : '0;
    on_lock_d  = poll_q != 0 ? on_lock_q | told(VerdictWaitLock) : '0;
    on_qos_d   = (on_qos_q | told(VerdictWaitQos)) & ~open_i;
    on_dram_d  = (on_dram_q | told(VerdictWaitDram)) & without_room(1'b0);
    on_nvm_d   = (on_nvm_q | told(VerdictWaitNvm)) & without_room(1'b1);
  end

  always_ff @(posedge clk_i) begin
    poll_q     <= poll_q + 1'b1;
    on_table_q <= on_table_d;
    on_lock_q  <= on_lock_d;
    on_qos_q   <= on_qos_d;
    on_dram_q  <= on_dram_d;
    on_nvm_q   <= on_nvm_d;
    asleep_q   <= failed_i ? '0 : on_table_d | on_lock_d | on_qos_d | on_dram_d | on_nvm_d;

    throttled_o     <= (throttled_o | told(VerdictWaitQos)) & ~accept_i;
    stalled_q       <= (stalled_q | retry_i) & ~accept_i & enable_i &
                       ~told(VerdictWaitLock) & ~told(VerdictWaitQos);
    needs_table_q   <= ((needs_table_q & ~accept_i & ~retry_i) | told(VerdictWaitTable)) & enable_i;
    table_claimed_o <= |(senior_o & needs_table_q);
    if (!(|(senior_o & stalled_q & ~accept_i))) begin
      senior_o <= {senior_o[Requesters-2:0], senior_o[Requesters-1]};
    end

    if (rst_i) begin
      poll_q          <= '0;
      on_table_q      <= '0;
      on_lock_q       <= '0;
      on_qos_q        <= '0;
      throttled_o     <= '0;
      on_dram_q       <= '0;
      on_nvm_q        <= '0;
      asleep_q        <= '0;
      stalled_q       <= '0;
      needs_table_q   <= '0;
      table_claimed_o <= 1'b0;
      senior_o        <= set_t'(1);
    end
  end

endmodule
