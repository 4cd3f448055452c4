// Jung's queuing model: how many pairs of pages are worth swapping after this epoch?
//
// For each c in {0, 10, 100, 300, 500} it asks for the gain g, the accesses that the best c swaps
// would have moved from NVM to DRAM, and keeps the c with the least mean access time F. With
// E cycles, N accesses, S = c * 2 * lines a page, and n = a tier's accesses after moving g,
//
//     F * N * E = sum over both tiers of  n * T * (E + (n + S) * T)
//
// N and E are the same for every c, so the right side is compared as it is: exact integers, and no
// division. A tie goes to the smaller c. Each c takes about 180 cycles. `choice_o` only grows
// while `busy_o` is high, so swapping can begin before the last c has been tried.
module tandem_policy_model
  import tandem_pkg::*;
  import tandem_heat_pkg::*;
  import tandem_policy_pkg::*;
#(
  parameter int PageBytes = 4096
) (
  input  logic         clk_i,
  input  logic         rst_i,

  // The epoch
  input  logic         start_i,
  input  epoch_stats_t stats_i,  // captured at the start
  output logic         busy_o,

  // What would so many swaps gain?
  output logic         ask_o,
  output swaps_t       ask_swaps_o,
  input  logic         gain_valid_i,
  input  epoch_count_t gain_i,

  output swaps_t       choice_o   // swaps
);

  localparam int CountBits    = $bits(epoch_count_t) + 1;
  localparam int WideBits     = CountBits + 1 + 2 * $bits(mean_time_t);
  localparam int CostBits     = WideBits + CountBits;
  localparam int SwapLineBits = $clog2(2 * PageBytes / LineBytes);
  localparam int LastOption   = 4;

  typedef enum logic [2:0] {Idle, Ask, Shift, Load, Multiply, Add, Compare} step_e;
  typedef enum logic [1:0] {Queue, Time, Weight} factor_e;

  step_e                step_q;
  factor_e              factor_q, next_factor;
  epoch_stats_t         stats_q;
  tier_stats_t          tier;
  logic [2:0]           option_q;
  logic                 nvm_q;
  epoch_count_t         gain_q;
  logic [CountBits-1:0] accesses_q;
  logic [CountBits:0]   with_swaps;
  logic [WideBits-1:0]  wide_q;
  logic [CostBits-1:0]  product, cost_q, best_q;
  logic                 multiply, multiplied;

  always_comb begin
    unique case (option_q)
      3'd1:    ask_swaps_o = 10;
      3'd2:    ask_swaps_o = 100;
      3'd3:    ask_swaps_o = 300;
      3'd4:    ask_swaps_o = 500;
      default: ask_swaps_o = 0;
    endcase
  end

  assign busy_o      = step_q != Idle;
  assign ask_o       = step_q == Ask;
  assign tier        = nvm_q ? stats_q.nvm : stats_q.dram;
  assign with_swaps  = {1'b0, accesses_q} + ((CountBits + 1)'(ask_swaps_o) << SwapLineBits);
  assign multiply    = step_q == Load || (multiplied && factor_q != Weight);
  assign next_factor = step_q == Load ? Queue : factor_q == Queue ? Time : Weight;

  tandem_multiply #(.WideBits(WideBits), .NarrowBits(CountBits)) u_multiply (
    .clk_i, .rst_i, .start_i(multiply), .wide_i(wide_q),
    .narrow_i(next_factor == Weight ? accesses_q : CountBits'(tier.mean_time)),
    .addend_i(step_q == Load ? WideBits'({stats_q.cycles, TimeFractionBits'(0)}) : '0),
    .done_o(multiplied), .result_o(product)
  );

  always_ff @(posedge clk_i) begin
    if (multiply) factor_q <= next_factor;

    unique case (step_q)
      Idle: if (start_i) begin
        stats_q  <= stats_i;
        option_q <= '0;
        gain_q   <= '0;
        choice_o <= '0;
        step_q   <= Shift;
      end
      Ask: if (gain_valid_i) begin
        // A page demoted during the epoch brings accesses along that NVM never served.
        gain_q <= gain_i < stats_q.nvm.lines ? gain_i : stats_q.nvm.lines;
        step_q <= Shift;
      end
      Shift: begin
        accesses_q <= CountBits'(tier.lines) + (CountBits'(gain_q) ^ {CountBits{nvm_q}}) +
                      CountBits'(nvm_q);
        if (!nvm_q) cost_q <= '0;
        step_q <= Load;
      end
      Load: begin
        wide_q <= WideBits'(with_swaps);
        step_q <= Multiply;
      end
      Multiply: if (multiplied) begin
        wide_q <= WideBits'(product);
        if (factor_q == Weight) step_q <= Add;
      end
      Add: begin
        cost_q <= cost_q + product;
        nvm_q  <= !nvm_q;
        step_q <= nvm_q ? Compare : Shift;
      end
      Compare: begin
        if (option_q == 0 || cost_q < best_q) begin
          best_q   <= cost_q;
          choice_o <= ask_swaps_o;
        end
        option_q <= option_q + 1'b1;
        step_q   <= option_q == 3'(LastOption) ? Idle : Ask;
      end
      default: step_q <= Idle;
    endcase

    if (rst_i) begin
      step_q   <= Idle;
      nvm_q    <= 1'b0;
      choice_o <= '0;
    end
  end

endmodule
