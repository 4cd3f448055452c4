// Shares out the scheduler's queue, so that a flood leaves room there for the requests that should
// pass it. A requester may have as many requests waiting as there are places still free: alone it
// gets half of the queue, each of two a third, and so on.
module tandem_qos_quota
  import tandem_pkg::*;
  import tandem_qos_pkg::*;
#(
  parameter int NumPorts    = 2,
  parameter int Outstanding = 8,
  parameter int Window      = 16
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  enable_i,  // low: there is always room

  input  usage_t                entered_i,  // a request has committed
  input  sent_t                 sent_i,     // one has left the scheduler
  output logic [2*NumPorts-1:0] room_o      // for each port's reads and writes
);

  localparam int Places = Window - Window / 8;  // the counts lag, and swaps need places too

  logic [$clog2(2*NumPorts*Outstanding):0] total_q;
  logic                                    entered, sent;

  assign entered = entered_i.valid && entered_i.nvm && is_tenant(entered_i.payer) &&
                   !entered_i.zeros;
  assign sent    = sent_i.valid && is_tenant(sent_i.source);

  always_ff @(posedge clk_i) begin
    if (rst_i) total_q <= '0;
    else if (entered != sent) total_q <= entered ? total_q + 1'b1 : total_q - 1'b1;
  end

  for (genvar r = 0; r < 2 * NumPorts; r++) begin : gen_requester
    logic [$clog2(Outstanding):0] count_q;
    logic                         up, down;

    assign up   = entered && int'({entered_i.payer, entered_i.write}) == r;
    assign down = sent && int'({sent_i.source, sent_i.write}) == r;

    always_ff @(posedge clk_i) begin
      if (rst_i) count_q <= '0;
      else if (up != down) count_q <= up ? count_q + 1'b1 : count_q - 1'b1;
      room_o[r] <= !enable_i || count_q == 0 || int'(count_q) + int'(total_q) < Places;
    end
  end

  logic unused_fields;
  assign unused_fields = ^{entered_i, sent_i};

endmodule
