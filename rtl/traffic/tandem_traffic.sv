// A traffic generator for one AXI4 port, to profile a device and to test it. It is no part of the
// core. What it writes depends only on the address and on `salt_i`, so after a sequential pass of
// writes it can check every read, in any order and beside its own further writes. The salt also
// seeds its random choices.
//
// `control_i`: bit 0 runs it, and clears the counts when it rises. Bit 1: sequential addresses, not
// random ones. Bit 2: check what is read. Bit 3: writes have strobes; without, they change no data.
// Bits 7:4: log2 of the words in a request. Bits 16:8: writes in 256 requests. Bit 17: random
// addresses are skewed, so that the first 4 KiB, the second, the next 8, the next 16 and so on each
// get as many; that is Zipf's law in steps. Bits 31:18: idle cycles after each request. Change no
// input while bit 0 is set or it is busy, except to clear that bit, or to give `count_i` a number
// that the requests have not reached.
//
// Throughput: one request a cycle, with up to Outstanding reads and as many writes.
module tandem_traffic
  import tandem_pkg::*;
#(
  parameter int          AddrWidth    = 32,
  parameter int          DataWidth    = 128,
  parameter int          IdWidth      = 4,
  parameter int          Outstanding  = 8,   // at most 2**IdWidth
  parameter logic [63:0] VolatileBase = 64'd0,
  parameter logic [63:0] PersistBase  = 64'd1 << (AddrWidth - 1)
) (
  input  logic                   clk_i,
  input  logic                   rst_i,

  input  logic [31:0]            control_i,
  input  logic [31:0]            region_i,  // its start, in 512 bytes; bit 31: persistent
  input  logic [31:0]            span_i,    // its bytes, a power of two, less one
  input  logic [31:0]            salt_i,
  input  logic [31:0]            count_i,   // requests; 0: until it is stopped
  output logic                   busy_o,
  output logic [31:0]            done_o,    // requests answered
  output logic [31:0]            errors_o,  // cycles with a bad response or a wrong word

  output logic [IdWidth-1:0]     id_o,     // these three are for both AR and AW
  output logic [AddrWidth-1:0]   addr_o,
  output logic [7:0]             len_o,
  output logic                   arvalid_o,
  input  logic                   arready_i,
  output logic                   awvalid_o,
  input  logic                   awready_i,
  output logic [DataWidth-1:0]   wdata_o,
  output logic [DataWidth/8-1:0] wstrb_o,
  output logic                   wlast_o,
  output logic                   wvalid_o,
  input  logic                   wready_i,
  input  logic [1:0]             bresp_i,  // B and R are always taken
  input  logic                   bvalid_i,
  input  logic [IdWidth-1:0]     rid_i,
  input  logic [DataWidth-1:0]   rdata_i,
  input  logic [1:0]             rresp_i,
  input  logic                   rlast_i,
  input  logic                   rvalid_i
);

  localparam int WordBits = $clog2(DataWidth / 8);
  localparam int SlotBits = index_bits(Outstanding);

  typedef struct packed {
    logic [13:0] gap;
    logic        skewed;
    logic [8:0]  writes;
    logic [3:0]  length;
    logic        strobes;
    logic        check;
    logic        sequential;
    logic        run;
  } control_t;

  function automatic logic [DataWidth-1:0] word_at(logic [31:0] offset);
    for (int lane = 0; lane < DataWidth / 32; lane++) begin
      word_at[32*lane+:32] = (offset | 32'(4 * lane)) ^ salt_i;
    end
  endfunction

  function automatic logic [31:0] xorshift(logic [31:0] state);
    xorshift = state ^ state << 13;
    xorshift ^= xorshift >> 17;
    xorshift ^= xorshift << 5;
  endfunction

  control_t            control;
  logic [31:0]         noise_q, place_q, issued_q, offset, offset_q, offsets_q[Outstanding];
  logic [31:0]         reach_q, random_place;
  logic [13:0]         rest_q;
  logic [SlotBits:0]   writes_q;
  logic [SlotBits-1:0] slot;
  logic [7:0]          written_q, read_q;  // beats of the present bursts
  logic                run_q, wanted, write, free, slot_free, issue, wrong_q, answered;
  logic                wanted_q, rested_q;

  // Under skew, `reach_q` halves with each request, and the address is in its upper half.
  assign random_place = !control.skewed ? noise_q :
                        noise_q & reach_q | {reach_q[31:12] & ~(reach_q[31:12] >> 1), 12'b0};

  assign control = control_i;
  assign len_o   = 8'((9'd1 << control.length) - 1'b1);
  assign offset  = (control.sequential ? place_q : random_place) & span_i &
                   32'({24'hFFFFFF, ~len_o} << WordBits);
  assign wanted  = run_q && wanted_q;
  assign write   = 9'(noise_q[31:24]) < control.writes;
  assign free    = (!arvalid_o || arready_i) && (!awvalid_o || awready_i) &&
                   (!wvalid_o || (wready_i && wlast_o));
  assign issue   = wanted && rested_q && free && (write ? int'(writes_q) < Outstanding : slot_free);

  assign answered = rvalid_i && rlast_i;
  assign busy_o   = wanted || issued_q != done_o || wrong_q;
  assign wdata_o  = word_at(offset_q | 32'(written_q) << WordBits);
  assign wstrb_o  = {(DataWidth / 8) {control.strobes}};
  assign wlast_o  = written_q == len_o;

  tandem_pool #(.Slots(Outstanding)) u_reads (
    .clk_i, .rst_i, .valid_o(slot_free), .slot_o(slot), .take_i(issue && !write),
    .give_i(answered), .give_slot_i(SlotBits'(rid_i))
  );

  always_ff @(posedge clk_i) begin
    if (arready_i) arvalid_o <= 1'b0;
    if (awready_i) awvalid_o <= 1'b0;
    if (wvalid_o && wready_i) begin
      written_q <= wlast_o ? '0 : written_q + 1'b1;
      wvalid_o  <= !wlast_o;
    end

    if (issue) begin
      {arvalid_o, awvalid_o, wvalid_o} <= {!write, write, write};
      id_o     <= write ? IdWidth'(issued_q) : IdWidth'(slot);
      addr_o   <= AddrWidth'((region_i[31] ? PersistBase : VolatileBase) +
                             64'({region_i[30:0], 9'b0}) + 64'(offset));
      offset_q <= offset;
      place_q  <= place_q + (32'(len_o) + 1 << WordBits);
      noise_q  <= xorshift(noise_q);
      issued_q <= issued_q + 1'b1;
      wanted_q <= count_i == 0 || issued_q + 1'b1 != count_i;
      reach_q  <= reach_q[12] ? reach_q >> 1 : span_i;
      rest_q   <= control.gap;
      rested_q <= control.gap == 0;
      if (!write) offsets_q[slot] <= offset;
    end else if (!rested_q) begin
      rest_q   <= rest_q - 1'b1;
      rested_q <= rest_q == 1;
    end
    writes_q <= writes_q + (SlotBits + 1)'(issue && write) - (SlotBits + 1)'(bvalid_i);
    done_o   <= done_o + 32'(answered) + 32'(bvalid_i);

    // Tandem does not interleave the beats of different reads.
    wrong_q <= (bvalid_i && bresp_i != RespOkay) || (rvalid_i && rresp_i != RespOkay);
    if (rvalid_i) begin
      read_q <= rlast_i ? '0 : read_q + 1'b1;
      if (control.check) begin
        if (rdata_i != word_at(offsets_q[SlotBits'(rid_i)] | 32'(read_q) << WordBits)) begin
          wrong_q <= 1'b1;
        end
      end
    end
    if (wrong_q) errors_o <= errors_o + 1'b1;

    run_q <= control.run;
    if (rst_i || (control.run && !run_q)) begin
      {place_q, issued_q, done_o, errors_o} <= '0;
      {wanted_q, rested_q, reach_q}         <= {2'b11, span_i};
      if (noise_q != salt_i) noise_q <= noise_q ^ salt_i;  // zero would stay zero
    end
    if (rst_i) begin
      {arvalid_o, awvalid_o, wvalid_o, run_q, wrong_q, writes_q, written_q, read_q} <= '0;
      noise_q <= 32'h2545_F491;
    end
  end

  logic unused_id_bits;
  assign unused_id_bits = ^rid_i;

endmodule
