// Cold candidates: a clock hand over the DRAM frames, which passes over pinned pages.
//
// The hand stops at the first page that the last epoch did not use. Failing that within Patience
// frames, it offers the least used of them. It goes round at most once after a restart, so no page
// is offered twice. Where one round is too short for that much patience, it also stops at a page
// used a quarter as much as the hot one. A page just promoted lies right behind the hand.
module tandem_swap_cold
  import tandem_pkg::*;
#(
  parameter int PageBits = 14,
  parameter int Patience = 8
) (
  input  logic          clk_i,
  input  logic          rst_i,
  input  page_t         dram_frames_i,
  input  write_shift_t  write_shift_i,
  input  logic          recent_i,   // this epoch's use counts too

  input  logic          restart_i,
  input  logic          next_i,
  input  swaps_t        wanted_i,   // candidates in this round
  input  total_t        hot_count_i,
  output logic          done_o,     // answers `next_i`; the rest holds until the next one
  output logic          found_o,
  output page_t         page_o,
  output total_t        count_o,    // as it is ranked
  output total_t        accesses_o, // without weights

  output logic          probe_valid_o,
  output probe_t        probe_o,
  input  logic          probe_done_i,
  input  probe_result_t probe_result_i
);

  typedef enum logic [2:0] {Idle, Step, Owner, Entry, Add, Judge} state_e;

  state_e                    state_q;
  logic [PageBits-1:0]       hand_q, start_q, page_q, coldest_q, next_hand;
  logic                      lapped_q;
  logic [$clog2(Patience):0] looked_q;
  total_t                    count_q, now_q, accesses_q, enough_q;
  logic [$bits(total_t):0]   recent;

  assign next_hand     = hand_q + 1'b1;
  assign recent        = {1'b0, count_q} + {1'b0, now_q};
  assign page_o        = page_t'(coldest_q);
  assign probe_valid_o = state_q inside {Owner, Entry};
  assign probe_o       = '{
    op:    ProbePeek,
    key:   state_q == Owner ? {SpaceOwner, page_t'(hand_q)} : {SpaceVolatile, page_t'(page_q)},
    frame: '0
  };

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    unique case (state_q)
      Idle: begin
        if (restart_i) begin
          start_q  <= hand_q;
          lapped_q <= dram_frames_i == 0;
        end
        if (next_i) begin
          found_o  <= 1'b0;
          looked_q <= '0;
          enough_q <= dram_frames_i >> $clog2(Patience) < page_t'(wanted_i) ? hot_count_i >> 2 : '0;
          state_q  <= Step;
        end
      end
      Step: begin
        state_q <= Owner;
        if (lapped_q || int'(looked_q) == Patience || (found_o && count_o <= enough_q)) begin
          done_o  <= 1'b1;
          state_q <= Idle;
        end
      end
      Owner: if (probe_done_i) begin
        page_q  <= PageBits'(probe_result_i.frame.index);
        hand_q  <= page_t'(next_hand) == dram_frames_i ? '0 : next_hand;
        state_q <= Entry;
      end
      Entry: if (probe_done_i) begin
        count_q    <= total(probe_result_i.last, write_shift_i);
        now_q      <= total(probe_result_i.now, write_shift_i);
        accesses_q <= total(probe_result_i.last, '0);
        lapped_q   <= hand_q == start_q;
        state_q    <= probe_result_i.pinned ? Step : recent_i ? Add : Judge;
      end
      Add: begin
        count_q <= recent[$bits(total_t)] ? '1 : total_t'(recent);
        state_q <= Judge;
      end
      Judge: begin
        if (!found_o || count_q < count_o) begin
          coldest_q  <= page_q;
          count_o    <= count_q;
          accesses_o <= accesses_q;
        end
        found_o  <= 1'b1;
        looked_q <= looked_q + 1'b1;
        state_q  <= Step;
      end
      default: state_q <= Idle;
    endcase
    if (rst_i) begin
      state_q <= Idle;
      hand_q  <= '0;
      done_o  <= 1'b0;
    end
  end

  logic unused_fields;
  assign unused_fields = ^probe_result_i;

endmodule
