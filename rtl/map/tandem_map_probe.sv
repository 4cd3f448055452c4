// Serves the clients that read or change table entries, one probe at a time, round robin.
//
// A client holds `valid_i` and its probe until its `done_o` pulses; the result is valid then.
module tandem_map_probe
  import tandem_pkg::*;
#(
  parameter int Clients = 2
) (
  input  logic               clk_i,
  input  logic               rst_i,
  input  logic               failed_i,

  input  logic [Clients-1:0] valid_i,
  input  probe_t             probes_i[Clients],
  output logic [Clients-1:0] done_o,
  output probe_result_t      result_o,
  output logic               idle_o,

  output logic               lookup_valid_o,
  output probe_t             probe_o,
  input  logic               lookup_grant_i,
  input  logic               retry_i,
  input  logic               reject_i,

  input  logic               answer_i,
  input  frame_t             answer_frame_i,
  input  history_t           answer_history_i
);

  logic [Clients-1:0]             client_q, grant;
  logic [index_bits(Clients)-1:0] index;
  logic                           start, finish, rejected_q;

  assign idle_o = client_q == '0;
  assign start  = idle_o && |valid_i;
  assign finish = answer_i || rejected_q;

  tandem_arbiter #(.Width(Clients)) u_arbiter (
    .clk_i, .rst_i, .request_i(valid_i), .advance_i(start), .grant_o(grant), .index_o(index)
  );

  assign done_o   = finish ? client_q : '0;
  assign result_o = '{
    error: rejected_q || failed_i, frame: answer_frame_i,
    pinned: answer_history_i.standing == StandingPinned, last: answer_history_i.last,
    now: answer_history_i.now
  };

  always_ff @(posedge clk_i) begin
    rejected_q <= reject_i;
    if (start) begin
      client_q <= grant;
      probe_o  <= probes_i[index];
    end
    if (finish) client_q <= '0;
    if (start || retry_i) lookup_valid_o <= 1'b1;
    else if (lookup_grant_i) lookup_valid_o <= 1'b0;
    if (rst_i) begin
      client_q       <= '0;
      rejected_q     <= 1'b0;
      lookup_valid_o <= 1'b0;
    end
  end

  logic unused_stamp;
  assign unused_stamp = ^answer_history_i.stamp;

endmodule
