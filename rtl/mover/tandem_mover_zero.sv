// Zeroes an empty page for its first write, and then marks it as in use. Until then the page reads
// as zeros, and writes to it wait. If the medium fails a write, the page is poisoned instead.
// Between pages, it zeroes single media lines for software.
//
// Each media line is looked up and committed like a tenant's write, so it finds its place even
// while the page is being swapped. Once begun, a page is finished whatever its tenant's budget
// says, since other tenants may be waiting for their turn. The tenant pays afterwards.
//
// Throughput: a media line in five cycles.
module tandem_mover_zero
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_commit_pkg::*;
  import tandem_mover_pkg::*;
#(
  parameter cfg_t Cfg = DefaultCfg
) (
  input  logic         clk_i,
  input  logic         rst_i,
  input  zero_order_t  order_i,    // only while it is not busy; its page holds until the end
  output logic         busy_o,
  output logic         filling_o,  // that page

  // Software's command
  input  zero_line_t   line_i,
  output zeroed_line_t line_o,

  // Its writes. The fabric supplies their zeros.
  output logic         lookup_valid_o,
  output lookup_t      lookup_o,
  input  logic         lookup_grant_i,
  input  reply_t       reply_i,
  input  bus_t         bus_i,

  // The change of the page's entry
  output table_call_t  call_o,
  input  logic         done_i
);

  localparam int MediaLines = Cfg.PageBytes / Cfg.MediaLineBytes;
  localparam int Tags       = clamp(Cfg.Outstanding, 2, 8);  // writes in flight

  typedef enum logic [2:0] {Idle, Next, Offer, Await, Mark} step_e;
  typedef logic [$clog2(Tags)-1:0] number_t;

  step_e                       step_q;
  logic [$clog2(MediaLines):0] line_q;
  logic [Tags-1:0]             flying_q;
  number_t                     number;
  key_t                        key;
  logic                        finished, asked_q, single_q, sent_q, failed_q, refused_q;

  assign number   = number_t'(line_q);
  assign finished = single_q ? sent_q : int'(line_q) == MediaLines;
  assign key      = single_q ? line_i.key : '{space: SpaceVolatile, page: order_i.page};

  assign busy_o         = step_q != Idle || asked_q;
  assign filling_o      = step_q != Idle && !single_q;
  assign line_o         = '{busy: asked_q || line_i.valid, refused: refused_q};
  assign lookup_valid_o = step_q == Offer;
  assign call_o         = '{
    valid: step_q == Mark, op: failed_q ? TablePoison : TableFill,
    key: '{space: SpaceVolatile, page: order_i.page}, frame: '0
  };
  assign lookup_o       = '{
    key:     key,
    first:   page_offset_t'(line_q) << $clog2(Cfg.MediaLineBytes),
    last:    line_offset_t'(Cfg.MediaLineBytes - 1),
    recount: 1'b0,
    slot:    slot_t'(number),
    after:   '0
  };

  always_ff @(posedge clk_i) begin
    if (bus_i.ack_valid && bus_i.ack.tag.source == SourceZero) begin
      flying_q[number_t'(bus_i.ack.tag.slot)] <= 1'b0;
      if (bus_i.ack.error) failed_q <= 1'b1;
    end
    if (line_i.valid) asked_q <= 1'b1;

    // A write's acknowledgement can come before its reply, so it counts as in flight from its
    // offer.
    unique case (step_q)
      Idle: begin
        line_q                       <= order_i.start ? '0 : $bits(line_q)'(line_i.line);
        {single_q, sent_q, failed_q} <= {!order_i.start, 2'b00};
        if (order_i.start || asked_q) step_q <= Next;
      end
      Next: if (finished ? flying_q == '0 : !flying_q[number]) begin
        flying_q[number] <= !finished;
        step_q           <= !finished ? Offer : single_q ? Idle : Mark;
        if (finished && single_q) {asked_q, refused_q} <= {1'b0, failed_q};
      end
      Offer: if (lookup_grant_i) step_q <= Await;
      Await: begin
        if (reply_i.retry) step_q <= Offer;
        if (reply_i.accept) begin
          line_q <= line_q + 1'b1;
          sent_q <= 1'b1;
          step_q <= Next;
        end
        // There is no such page, or the core has failed.
        if (reply_i.answer) {flying_q[number], failed_q} <= 2'b01;
      end
      Mark:    if (done_i) step_q <= Idle;
      default: step_q <= Idle;
    endcase

    if (rst_i) begin
      step_q                         <= Idle;
      {flying_q, asked_q, refused_q} <= '0;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{order_i, line_i, reply_i, bus_i};

endmodule
