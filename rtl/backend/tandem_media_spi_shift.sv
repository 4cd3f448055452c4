// Exchanges bytes with an SPI device, in mode 0, most significant bit first.
//
// While `idle_o`, `send_i` selects the device and exchanges a byte, and `close_i` deselects it,
// after that byte if both are set. It then stays deselected for two periods of the SPI clock.
// `miso_i` is sampled as the clock falls, which leaves a whole period for the way there and back.
module tandem_media_spi_shift #(
  parameter int HalfPeriod = 2  // cycles
) (
  input  logic       clk_i,
  input  logic       rst_i,

  // The bytes
  output logic       idle_o,
  input  logic       send_i,
  input  logic       close_i,
  input  logic [7:0] byte_i,
  output logic [7:0] byte_o,  // what was received

  // The part's pins
  output logic       cs_no,
  output logic       sck_o,
  output logic       mosi_o,
  input  logic       miso_i
);

  localparam int WaitBits = tandem_pkg::index_bits(HalfPeriod);

  logic [WaitBits-1:0] wait_q;
  logic [3:0]          halves_q;
  logic                sending_q, closing_q, step;

  assign idle_o = !sending_q && !closing_q;
  assign step   = int'(wait_q) == HalfPeriod - 1;
  assign mosi_o = byte_o[7];

  always_ff @(posedge clk_i) begin
    wait_q <= idle_o || step ? '0 : wait_q + 1'b1;
    if (idle_o) begin
      {sending_q, closing_q} <= {send_i, close_i};
      halves_q               <= '0;
      if (send_i) {cs_no, byte_o} <= {1'b0, byte_i};
    end else if (step) begin
      halves_q <= halves_q + 1'b1;
      if (sending_q) begin
        sck_o     <= !sck_o;
        sending_q <= halves_q != '1;
        if (sck_o) byte_o <= {byte_o[6:0], miso_i};
      end else begin
        cs_no     <= 1'b1;
        closing_q <= halves_q != 4;
      end
    end
    if (rst_i) {cs_no, sck_o, sending_q, closing_q, byte_o} <= {4'b1000, 8'h00};
  end

endmodule
