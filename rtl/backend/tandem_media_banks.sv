// The NVM emulator's banks: when will each request be served, and which cells does it write?
//
// A bank buffers one media line and serves its requests in order. A request takes one cycle, plus
// `open_cycles` if its line is not in the buffer, plus `write_cycles` if a dirty line must first go
// back to the cells, plus `write_cycles` if it is durable. The link's delay comes on top and
// occupies no bank.
//
// Latency: three cycles. Throughput: one request a cycle.
module tandem_media_banks
  import tandem_pkg::*;
#(
  parameter int LineAddrBits = 18,
  parameter int SlotBits     = 5,
  parameter int Banks        = 16,
  parameter int TimeBits     = 20,  // twice the longest backlog must fit
  parameter int Overhead     = 5    // cycles of the link's delay that the emulator itself takes
) (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  nvm_timing_t             timing_i,
  input  logic [TimeBits-1:0]     now_i,  // a clock that wraps

  // A request
  input  logic                    valid_i,
  input  logic [SlotBits-1:0]     slot_i,
  input  logic [LineAddrBits-1:0] line_i,
  input  logic                    write_i,
  input  logic                    durable_i,

  // Its fate
  output logic                    valid_o,
  output logic [SlotBits-1:0]     slot_o,
  output logic [TimeBits-1:0]     due_o,     // when it may be answered
  output logic                    opens_o,   // it reads its line from the cells
  output logic                    evicts_o,  // it writes `evicted_o` back to them
  output logic [LineAddrBits-1:0] evicted_o
);

  localparam int BankBits = index_bits(Banks);

  typedef logic [TimeBits-1:0] time_t;
  typedef logic [BankBits-1:0] bank_index_t;

  logic [LineAddrBits-1:0] lines_q[2**BankBits];
  time_t                   free_at_q[2**BankBits];
  logic [2**BankBits-1:0]  open_q, dirty_q, busy_q;

  // Stage 1: the line buffer.
  logic                    valid1_q, write1_q, durable1_q, hit, evicts;
  logic [SlotBits-1:0]     slot1_q;
  logic [LineAddrBits-1:0] line1_q;
  bank_index_t             bank1_q;

  assign hit    = open_q[bank1_q] && lines_q[bank1_q] == line1_q;
  assign evicts = !hit && dirty_q[bank1_q];

  // Stage 2: the bank's timeline.
  logic                    valid2_q, opens2_q, evicts2_q;
  logic [SlotBits-1:0]     slot2_q;
  logic [LineAddrBits-1:0] evicted2_q;
  bank_index_t             bank2_q, sweep_q;
  logic [13:0]             service2_q;
  time_t                   free_at, start, finish, finish_q;
  logic [11:0]             link_q;

  function automatic logic has_passed(time_t moment, time_t now);
    time_t remaining = moment - now;
    return remaining[TimeBits-1];
  endfunction

  assign free_at = free_at_q[bank2_q];
  assign start   = busy_q[bank2_q] && !has_passed(free_at, now_i) ? free_at : now_i;
  assign finish  = start + time_t'(service2_q);
  assign due_o   = finish_q + time_t'(link_q);

  always_ff @(posedge clk_i) begin
    link_q <= timing_i.link_cycles > 12'(Overhead) ? timing_i.link_cycles - 12'(Overhead) : 12'd1;

    valid1_q   <= valid_i;
    slot1_q    <= slot_i;
    line1_q    <= line_i;
    bank1_q    <= bank_index_t'(line_i) & ~({BankBits{1'b1}} << timing_i.bank_bits) &
                  bank_index_t'(Banks - 1);
    write1_q   <= write_i;
    durable1_q <= write_i && durable_i;

    if (valid1_q) begin
      lines_q[bank1_q] <= line1_q;
      open_q[bank1_q]  <= 1'b1;
      dirty_q[bank1_q] <= !durable1_q && (write1_q || (hit && dirty_q[bank1_q]));
    end
    valid2_q   <= valid1_q;
    slot2_q    <= slot1_q;
    bank2_q    <= bank1_q;
    opens2_q   <= !hit;
    evicts2_q  <= evicts;
    evicted2_q <= lines_q[bank1_q];
    service2_q <= 14'd1 + (hit ? '0 : 14'(timing_i.open_cycles)) +
                  (evicts && durable1_q ? 14'(timing_i.write_cycles) << 1 :
                   evicts || durable1_q ? 14'(timing_i.write_cycles) : '0);

    // A sweep marks idle banks before the clock wraps and their times look like the future again.
    sweep_q <= sweep_q + 1'b1;
    if (has_passed(free_at_q[sweep_q], now_i)) busy_q[sweep_q] <= 1'b0;
    if (valid2_q) begin
      free_at_q[bank2_q] <= finish;
      busy_q[bank2_q]    <= 1'b1;
    end
    valid_o   <= valid2_q;
    slot_o    <= slot2_q;
    finish_q  <= finish;
    opens_o   <= opens2_q;
    evicts_o  <= evicts2_q;
    evicted_o <= evicted2_q;

    if (rst_i) begin
      {valid1_q, valid2_q, valid_o} <= '0;
      {open_q, dirty_q, busy_q}     <= '0;
      sweep_q                       <= '0;
    end
  end

  logic unused_costs;
  assign unused_costs = ^{timing_i.read_line_cost, timing_i.write_line_cost};

endmodule
