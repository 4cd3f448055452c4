// Puts the NVM tier on an SPI MRAM or FRAM with three address bytes, such as the MR25H40 or the
// MB85RS4MT. These write each byte as it arrives, so every write is durable when it is answered.
//
// SPI has no acknowledgement: a part that is absent or write-protected would lose data in silence.
// So start-up and every request end with a check, which sets the write enable latch, reads the
// status and clears the latch again. The right status has both zeros and a one. Once a check has
// failed, that request and all later ones are answered with an error, until reset.
//
// Other firmware may have left the part asleep. Being selected wakes the FRAM. The MRAM needs a
// command that the FRAM's makers forbid, so that goes only to a part that has failed a first check.
//
// One request at a time. It takes 8 bytes' time on top of its data, and a write 5 more for each
// further run of strobes.
module tandem_media_spi
  import tandem_pkg::*;
#(
  parameter int DataWidth  = 128,
  parameter int HalfPeriod = 2,      // cycles; the parts take up to 40 MHz
  parameter int WakeCycles = 30_000  // at least 400 us: for power-up, and to end a sleep
) (
  input  logic                   clk_i,
  input  logic                   rst_i,
  output spi_state_e             state_o,

  // The media interface, as in tandem_media_contract
  input  logic                   req_valid_i,
  output logic                   req_ready_o,
  input  req_t                   req_i,
  input  logic                   wdata_valid_i,
  output logic                   wdata_ready_o,
  input  logic [DataWidth-1:0]   wdata_i,
  input  logic [DataWidth/8-1:0] wstrb_i,
  output logic                   rsp_valid_o,
  input  logic                   rsp_ready_i,
  output rsp_t                   rsp_o,
  output logic [DataWidth-1:0]   rdata_o,
  output logic                   ack_valid_o,
  input  logic                   ack_ready_i,
  output ack_t                   ack_o,

  // The part's pins
  output logic                   cs_no,
  output logic                   sck_o,
  output logic                   mosi_o,
  input  logic                   miso_i
);

  if (HalfPeriod < 1 || WakeCycles < 1) begin : gen_bad_timing
    $fatal(1, "SpiHalfPeriod and SpiWakeCycles must be at least 1");
  end

  localparam int WordBits = $clog2(DataWidth / 8);

  localparam logic [7:0] OpWrite = 8'h02, OpRead = 8'h03, OpDisable = 8'h04, OpStatus = 8'h05;
  localparam logic [7:0] OpEnable = 8'h06, OpWake = 8'hAB;

  // A step waits for the shifter, and gives it its next byte.
  typedef enum logic [4:0] {
    PowerUp, Wake, Recover, Idle, Seek, Enable, Command, AddressHigh, AddressMiddle, AddressLow,
    Data, Advance, Word, Close, CheckEnable, CheckCommand, CheckStatus, Judge, Answer
  } step_e;

  step_e                           step_q;
  logic [23:0]                     addr_q;
  beat_t                           beat_q, len_q;
  tag_t                            tag_q;
  logic [$clog2(WakeCycles+1)-1:0] waited_q;
  logic [WordBits-1:0]             lane;
  logic [7:0]                      sent, received;
  logic                            write_q, go, send, close, failed, waited, wanted, word_ends;
  logic                            last, answers, silent_q;

  assign lane      = addr_q[WordBits-1:0];
  assign failed    = state_o inside {SpiAbsent, SpiProtected};
  assign waited    = int'(waited_q) == WakeCycles;
  assign wanted    = !failed && (!write_q || wstrb_i[lane]);
  assign word_ends = lane == '1;
  assign last      = beat_q == len_q;
  assign answers   = received[1] && received != '1;  // bit 1 of the status is the latch

  assign req_ready_o   = step_q == Idle;
  assign wdata_ready_o = go && step_q == Advance && write_q && word_ends;
  assign rsp_valid_o   = step_q inside {Word, Answer} && go && !write_q;
  assign rsp_o         = '{tag: tag_q, beat: beat_q, last: last, error: failed};
  assign ack_valid_o   = step_q == Answer && go && write_q;
  assign ack_o         = '{tag: tag_q, error: failed};

  always_comb begin
    unique case (step_q)
      Wake:          {send, close, sent} = {2'b11, silent_q ? OpWake : OpDisable};
      Enable:        {send, close, sent} = {2'b11, OpEnable};
      Command:       {send, close, sent} = {2'b10, write_q ? OpWrite : OpRead};
      AddressHigh:   {send, close, sent} = {2'b10, addr_q[23:16]};
      AddressMiddle: {send, close, sent} = {2'b10, addr_q[15:8]};
      AddressLow:    {send, close, sent} = {2'b10, addr_q[7:0]};
      Data:          {send, close, sent} = {2'b10, write_q ? wdata_i[8*lane+:8] : 8'h00};
      Seek:          {send, close, sent} = {1'b0, wdata_valid_i && !wanted && !cs_no, 8'h00};
      Close:         {send, close, sent} = {1'b0, !cs_no, 8'h00};
      CheckEnable:   {send, close, sent} = {2'b11, OpEnable};
      CheckCommand:  {send, close, sent} = {2'b10, OpStatus};
      CheckStatus:   {send, close, sent} = {2'b11, 8'h00};
      Judge:         {send, close, sent} = {2'b11, OpDisable};
      default:       {send, close, sent} = '0;
    endcase
  end

  tandem_media_spi_shift #(.HalfPeriod(HalfPeriod)) u_shift (
    .clk_i, .rst_i, .idle_o(go), .send_i(send), .close_i(close), .byte_i(sent), .byte_o(received),
    .cs_no, .sck_o, .mosi_o, .miso_i
  );

  always_ff @(posedge clk_i) begin
    waited_q <= go && step_q inside {PowerUp, Recover} ? waited_q + 1'b1 : '0;

    if (req_ready_o) begin
      {addr_q, len_q, write_q, tag_q} <= {24'(req_i.addr), req_i.len, req_i.write, req_i.tag};
      beat_q                          <= '0;
      if (req_valid_i) step_q <= Seek;
    end else if (go) begin
      unique case (step_q)
        PowerUp: if (waited) step_q <= Wake;
        Recover: if (waited) step_q <= CheckEnable;
        Seek: if (!write_q || wdata_valid_i) begin
          step_q <= !wanted ? Advance : !cs_no ? Data : write_q ? Enable : Command;
        end
        Advance: begin
          addr_q[$bits(line_offset_t)-1:0] <= line_offset_t'(addr_q) + 1'b1;
          rdata_o                          <= {received, rdata_o[DataWidth-1:8]};
          if (word_ends && !last && write_q) beat_q <= beat_q + 1'b1;
          step_q <= !word_ends ? Seek : last ? Close : write_q ? Seek : Word;
        end
        Word:  if (rsp_ready_i) {beat_q, step_q} <= {beat_q + 1'b1, Seek};
        Close: step_q <= failed ? Answer : CheckEnable;
        Judge: if (state_o == SpiWaking && !answers && !silent_q) begin
          {silent_q, step_q} <= {1'b1, Wake};
        end else begin
          if (!answers) state_o <= SpiAbsent;
          else state_o <= received[3:2] == 0 ? SpiReady : SpiProtected;  // bits that protect blocks
          step_q <= state_o == SpiWaking ? Idle : Answer;
        end
        Answer:  if (write_q ? ack_ready_i : rsp_ready_i) step_q <= Idle;
        default: step_q <= step_e'(step_q + 1'b1);
      endcase
    end

    if (rst_i) begin
      {step_q, state_o}    <= {PowerUp, SpiWaking};
      {waited_q, silent_q} <= '0;
    end
  end

  logic unused_fields;
  assign unused_fields = ^req_i;

endmodule
