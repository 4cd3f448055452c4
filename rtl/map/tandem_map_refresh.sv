// Touches a few pages each epoch, so that every page is visited within half the stamp's range and
// an old stamp can never pass for a recent one. With 16-bit stamps that is one page an epoch for
// each 16,384 pages. The epoch does not end while `busy_o` is high.
module tandem_map_refresh
  import tandem_pkg::*;
#(
  parameter int PageBits  = 14,
  parameter int StampBits = 16
) (
  input  logic   clk_i,
  input  logic   rst_i,
  input  page_t  volatile_pages_i,
  input  page_t  persistent_pages_i,
  input  logic   tick_i,

  output logic   busy_o,  // also the probe's valid
  output probe_t probe_o,
  input  logic   done_i,
  input  logic   error_i
);

  localparam int QuotaShift = StampBits - 2;
  localparam int QuotaBits  = PageBits > QuotaShift ? PageBits - QuotaShift : 1;

  logic                 persistent_q;
  logic [PageBits-1:0]  page_q;
  logic [QuotaBits-1:0] left_q;

  assign probe_o = '{
    op:    ProbeTouch,
    key:   '{space: persistent_q ? SpacePersistent : SpaceVolatile, page: page_t'(page_q)},
    frame: '0
  };

  always_ff @(posedge clk_i) begin
    if (tick_i) begin
      // The two sizes add up to no more than twice their OR.
      left_q <= QuotaBits'((volatile_pages_i | persistent_pages_i) >> QuotaShift);
      busy_o <= 1'b1;
    end else if (done_i) begin
      left_q <= left_q - 1'b1;
      busy_o <= left_q != 0;
    end
    // The first page past a window's end answers with an error.
    if (done_i) begin
      page_q       <= error_i ? '0 : page_q + 1'b1;
      persistent_q <= persistent_q ^ error_i;
    end
    if (rst_i) begin
      busy_o       <= 1'b0;
      page_q       <= '0;
      persistent_q <= 1'b0;
    end
  end

endmodule
