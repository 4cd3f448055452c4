// The way of requests through the spare stage. While no slot is retired and no line poisoned, they
// pass in no time. Otherwise each is taken in hand and looked up in both tables, and goes on to its
// slot's spare if it has one. One for a poisoned line is left to the repair.
//
// A repair's own accesses leave here too.
//
// Latency: none, or three cycles. Throughput: one request a cycle, or one in four.
module tandem_spare_path
  import tandem_pkg::*;
  import tandem_qos_pkg::*;
  import tandem_nvm_pkg::*;
  import tandem_format_pkg::*;
  import tandem_spare_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        open_i,   // new requests may come
  input  logic        alarm_i,  // the one in hand may not go on
  output logic        idle_o,

  // The leveler's requests
  input  logic        push_i,
  input  req_t        req_i,
  output logic        room_o,
  input  logic        condemned_i,  // from a cycle before one that must go to the repair

  // The request in hand, and what the tables say of it
  input  job_t        job_i,
  output logic        find_o,
  input  logic        empty_i,  // both are
  input  logic        finding_i,
  input  logic        poisoned_i,
  input  logic        retired_i,
  input  media_line_t spare_i,  // if it is retired
  output logic        defer_o,  // it is left to the repair

  // A repair's accesses
  input  solo_t       solo_i,
  output logic        solo_done_o,
  input  logic        drained_i,  // from the second cycle after a push
  input  media_line_t next_spare_i,
  input  addr_t       note_addr_i,

  // To the scheduler
  input  logic        room_i,
  output logic        push_o,
  output req_t        req_o,
  output logic        diverted_o,  // it is a write that has gone to a spare, and not to its slot

  // The requests that have left the scheduler: each once, however often a repair sends it
  input  sent_t       sent_i,
  output sent_t       sent_o
);

  localparam int OffsetBits = $clog2(Cfg.MediaLineBytes);
  localparam int WordBytes  = Cfg.DataWidth / 8;

  typedef enum logic [2:0] {Idle, Find, Send, Solo, Sent, Await} state_e;

  state_e state_q;
  logic   direct_q, found, send;
  req_t   own;
  sent_t  deferred_q;  // there is at most one in an alarm

  assign idle_o  = state_q == Idle;
  assign room_o  = open_i && idle_o && (room_i || !direct_q);
  assign find_o  = state_q == Find;
  assign found   = state_q == Send && !finding_i;
  assign defer_o = found && (poisoned_i || condemned_i || alarm_i);
  assign send    = room_i && (state_q == Solo || (found && !defer_o));

  assign solo_done_o = state_q == Await && drained_i;
  assign push_o      = send || (push_i && direct_q);
  assign req_o       = idle_o ? req_i : own;
  assign diverted_o  = send && own.write && retired_i && solo_i.target == TargetRequest;

  assign sent_o = solo_i.valid ? '0 : deferred_q.valid && open_i ? deferred_q : sent_i;

  always_comb begin
    own = job_i.req;
    if (retired_i) own.addr = addr_t'({spare_i, own.addr[OffsetBits-1:0]});

    if (solo_i.target != TargetRequest) begin
      own.addr[OffsetBits-1:0] = '0;
      own.len                  = beat_t'(Cfg.MediaLineBytes / WordBytes - 1);
      own.tag                  = own_tag(solo_i.target != TargetNote, '1);
      {own.write, own.durable} = {2{solo_i.write}};
    end
    if (solo_i.target == TargetSpare) own.addr = addr_t'({next_spare_i, OffsetBits'(0)});
    if (solo_i.target == TargetNote) begin
      own.addr = note_addr_i;
      own.len  = beat_t'(BlockBytes / WordBytes - 1);
    end
  end

  always_ff @(posedge clk_i) begin
    direct_q <= empty_i && !condemned_i;

    if (defer_o) deferred_q <= '{valid: 1'b1, source: job_i.req.tag.source, write: job_i.req.write};
    else if (open_i) deferred_q.valid <= 1'b0;

    unique case (state_q)
      Idle: begin
        if (push_i && !direct_q) state_q <= Find;
        if (solo_i.valid) state_q <= Solo;
      end
      Find:    state_q <= Send;
      Send:    if (send || defer_o) state_q <= Idle;
      Solo:    if (send) state_q <= Sent;
      Sent:    state_q <= Await;
      Await:   if (drained_i) state_q <= Idle;
      default: state_q <= Idle;
    endcase
    if (rst_i) {state_q, deferred_q.valid} <= {Idle, 1'b0};
  end

  logic unused_fields;
  assign unused_fields = ^job_i;

`ifndef SYNTHESIS
  tandem_call_contract #(.Width($bits(solo_t))) u_contract (
    .clk_i, .rst_i, .valid_i(solo_i.valid), .call_i(solo_i), .done_i(solo_done_o)
  );
`endif

endmodule
