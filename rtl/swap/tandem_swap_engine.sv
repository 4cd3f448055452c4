// Carries out one swap of any two volatile pages: looks up their frames, has the contents
// exchanged, and then rewrites the table.
//
// From the first copy until both entries are rewritten, `state_o` tells the map which media lines
// have moved. A page that is pinned or does not exist, or a page with itself, is refused before
// anything moves. So is a promotion whose pages are no longer in NVM and in DRAM.
module tandem_swap_engine
  import tandem_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_i,
  input  logic          failed_i,

  input  logic          valid_i,
  output logic          ready_o,
  input  page_t         page_a_i,
  input  page_t         page_b_i,
  input  logic          promotion_i,  // of page A, in place of page B
  output logic          done_o,
  output logic          refused_o,

  output swap_state_t   state_o,
  input  progress_t     locked_i,
  input  progress_t     moved_i,
  input  logic          copied_i,

  output logic          probe_valid_o,
  output probe_t        probe_o,
  input  logic          probe_done_i,
  input  probe_result_t probe_result_i
);

  typedef enum logic [2:0] {Idle, Peek, Copy, Remap, Owner} state_e;

  state_e state_q;
  logic   second_q;  // Peek, Remap and Owner each take page A, then page B
  page_t  page_a_q, page_b_q, page;
  frame_t frame_a_q, frame_b_q, new_frame;
  logic   promotion_q, skip, pointless;

  assign page      = second_q ? page_b_q : page_a_q;
  assign new_frame = second_q ? frame_a_q : frame_b_q;
  assign skip      = state_q == Owner && new_frame.nvm;  // only DRAM frames have an owner entry
  assign pointless = page_a_q == page_b_q || (promotion_q && probe_result_i.frame.nvm == second_q);

  assign ready_o       = state_q == Idle;
  assign probe_valid_o = state_q inside {Peek, Remap, Owner} && !skip;

  always_comb begin
    probe_o.op = state_q == Peek ? ProbePeek : ProbeRemap;
    if (state_q == Owner) begin
      probe_o.key   = '{space: SpaceOwner, page: new_frame.index};
      probe_o.frame = '{nvm: 1'b0, index: page};
    end else begin
      probe_o.key   = '{space: SpaceVolatile, page: page};
      probe_o.frame = new_frame;
    end
  end

  assign state_o = '{
    active:  state_q inside {Copy, Remap},
    page_a:  page_a_q,
    page_b:  page_b_q,
    frame_a: frame_a_q,
    frame_b: frame_b_q,
    moved:   moved_i,
    locked:  locked_i
  };

  always_ff @(posedge clk_i) begin
    done_o    <= 1'b0;
    refused_o <= 1'b0;
    if (probe_done_i || skip) second_q <= !second_q;

    unique case (state_q)
      Idle: begin
        page_a_q    <= page_a_i;
        page_b_q    <= page_b_i;
        promotion_q <= promotion_i;
        second_q    <= 1'b0;
        if (valid_i) state_q <= Peek;
      end
      Peek: if (probe_done_i) begin
        if (second_q) frame_b_q <= probe_result_i.frame;
        else frame_a_q <= probe_result_i.frame;
        if (probe_result_i.error || probe_result_i.pinned || pointless) begin
          refused_o <= 1'b1;
          state_q   <= Idle;
        end else if (second_q) begin
          state_q <= Copy;
        end
      end
      Copy: begin
        refused_o <= failed_i;
        if (failed_i) state_q <= Idle;
        else if (copied_i) state_q <= Remap;
      end
      Remap: if (probe_done_i && second_q) state_q <= Owner;
      Owner: if ((probe_done_i || skip) && second_q) begin
        done_o    <= !failed_i;
        refused_o <= failed_i;
        state_q   <= Idle;
      end
      default: state_q <= Idle;
    endcase

    if (rst_i) begin
      state_q   <= Idle;
      done_o    <= 1'b0;
      refused_o <= 1'b0;
    end
  end

  logic unused_counts;
  assign unused_counts = ^{probe_result_i.last, probe_result_i.now};

endmodule
