// Moves pages in the background: it swaps two frames for the policy, and zeroes an empty page for
// its first write. The two work side by side, also on the same page. Every build has the second.
module tandem_mover
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_mover_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  control_t                 control_i,
  output logic                     idle_o,

  // Swaps
  input  logic                     halt_i,     // all are refused
  input  swap_order_t              order_i,
  output swap_status_t             status_o,
  output swap_state_t              swap_o,
  input  logic                     open_i,     // the swap unit's budget lets it use the NVM
  output logic                     wanting_o,  // it would

  // Zeroing, and the lookups of its writes
  input  zero_order_t              zero_i,
  output logic                     zeroing_o,
  input  zero_line_t               zero_line_i,
  output zeroed_line_t             zeroed_line_o,
  output logic                     lookup_valid_o,
  output lookup_t                  lookup_o,
  input  logic                     lookup_grant_i,
  input  reply_t                   reply_i,

  // The table: for the swap, and for the zeroing
  output table_call_t              calls_o[2],
  input  table_answer_t            answers_i[2],

  // A swap's requests, and the fabric
  output logic                     req_valid_o,
  input  logic                     req_ready_i,
  output logic                     req_nvm_o,
  output req_t                     req_o,
  input  bus_t                     bus_i,
  input  logic [Cfg.DataWidth-1:0] rsp_data_i,
  output logic [Cfg.DataWidth-1:0] fetch_data_o
);

  logic filling;

  assign idle_o = status_o.ready && !zeroing_o;

  tandem_mover_zero #(.Cfg(Cfg)) u_zero (
    .clk_i, .rst_i, .order_i(zero_i), .busy_o(zeroing_o), .filling_o(filling),
    .line_i(zero_line_i), .line_o(zeroed_line_o), .lookup_valid_o, .lookup_o,
    .lookup_grant_i, .reply_i, .bus_i, .call_o(calls_o[1]), .done_i(answers_i[1].done)
  );

  if (Cfg.HasSwap != 0) begin : gen_swap
    progress_t  locked, moved;
    logic [1:0] has_data, errors;
    logic       copied, hold;

    tandem_mover_swap u_swap (
      .clk_i, .rst_i, .failed_i(control_i.failed), .halt_i, .order_i, .status_o,
      .zeroing_i(filling), .zeroed_page_i(zero_i.page), .state_o(swap_o), .has_data_o(has_data),
      .locked_i(locked), .moved_i(moved), .copied_i(copied), .errors_i(errors), .hold_o(hold),
      .call_o(calls_o[0]), .answer_i(answers_i[0])
    );

    // A drain lets the running swap finish, whatever its budget.
    tandem_mover_copy #(.Cfg(Cfg)) u_copy (
      .clk_i, .rst_i, .failed_i(control_i.failed), .run_i(swap_o.active),
      .frames_i({swap_o.frame_b, swap_o.frame_a}), .has_data_i(has_data), .locked_o(locked),
      .moved_o(moved), .done_o(copied), .errors_o(errors), .hold_i(hold),
      .open_i(open_i || control_i.draining), .wanting_o,
      .req_valid_o, .req_ready_i, .req_nvm_o, .req_o, .bus_i, .rsp_data_i, .fetch_data_o
    );
  end else begin : gen_no_swap
    assign status_o = '{ready: 1'b1, default: '0};
    assign {swap_o, wanting_o, calls_o[0], req_valid_o, req_nvm_o, req_o, fetch_data_o} = '0;

    logic unused_inputs;
    assign unused_inputs = ^{halt_i, filling, order_i, open_i, req_ready_i, rsp_data_i};
  end

  logic unused_fields;
  assign unused_fields = ^control_i;

`ifndef SYNTHESIS
  tandem_swap_contract u_contract (.clk_i, .rst_i, .order_i(order_i.valid), .status_i(status_o));
`endif

endmodule
