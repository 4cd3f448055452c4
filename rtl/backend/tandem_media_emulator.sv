// Makes any faster medium (the store) behave like an NVM with the timing in `timing_i`.
//
// Each request goes to the store at once, which keeps the order of accesses to an address. Its
// answer is held until the time that tandem_media_banks gives, or until the store has answered if
// that is later. An idle access thus takes link_cycles + 1 cycles plus the bank's work, with a
// floor of 6 + Hidden on link_cycles. The store's answers cannot be stalled, and need not be.
//
// `cell_write_o` reports each write of a media line to the cells, no later than the answer to the
// request that caused it. `cell_read_o` reports each read of one, for measuring energy.
module tandem_media_emulator
  import tandem_pkg::*;
#(
  parameter int DataWidth      = 128,
  parameter int MediaLineBytes = 256,
  parameter int AddrBits       = 26,
  parameter int Slots          = 32,
  parameter int Banks          = 16,
  parameter int Hidden         = 0    // cycles of the link's delay that the surrounding logic takes
) (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  nvm_timing_t          timing_i,

  // The media interface, as in tandem_media_contract
  input  logic                 req_valid_i,
  output logic                 req_ready_o,
  input  req_t                 req_i,
  input  logic                 wdata_valid_i,  // the words themselves go straight to the store
  output logic                 wdata_ready_o,
  output logic                 rsp_valid_o,
  input  logic                 rsp_ready_i,
  output rsp_t                 rsp_o,
  output logic [DataWidth-1:0] rdata_o,
  output logic                 ack_valid_o,
  input  logic                 ack_ready_i,
  output ack_t                 ack_o,

  // The accesses to the cells
  output logic                 cell_read_o,
  output logic                 cell_write_o,
  output addr_t                cell_addr_o,

  // The same interface, to the store
  output logic                 store_req_valid_o,
  input  logic                 store_req_ready_i,
  output req_t                 store_req_o,
  output logic                 store_wdata_valid_o,
  input  logic                 store_wdata_ready_i,
  input  logic                 store_rsp_valid_i,
  input  rsp_t                 store_rsp_i,
  input  logic [DataWidth-1:0] store_rdata_i,
  input  logic                 store_ack_valid_i,
  input  ack_t                 store_ack_i
);

  localparam int SlotBits      = $clog2(Slots);
  localparam int BeatBits      = index_bits(MediaLineBytes * 8 / DataWidth);
  localparam int MediaLineBits = $clog2(MediaLineBytes);
  localparam int LineAddrBits  = AddrBits - MediaLineBits;
  localparam int TimeBits      = 15 + SlotBits;

  typedef logic [Slots-1:0]        slots_t;
  typedef logic [SlotBits-1:0]     index_t;
  typedef logic [LineAddrBits-1:0] line_t;

  typedef struct packed {
    line_t               line;
    logic [BeatBits-1:0] len;
    logic                write;
    logic                flushes;
    tag_t                tag;
  } job_t;

  // Accepting
  logic   slot_valid, accept, retire, write_open, read_open;
  index_t free_slot, slot_q;
  job_t   new_job;

  tandem_pool #(.Slots(Slots)) u_slots (
    .clk_i, .rst_i, .valid_o(slot_valid), .slot_o(free_slot), .take_i(accept),
    .give_i(retire), .give_slot_i(slot_q)
  );

  assign store_req_valid_o = req_valid_i && slot_valid;
  assign req_ready_o       = store_req_ready_i && slot_valid;
  assign accept            = req_valid_i && req_ready_o;

  always_comb begin
    store_req_o     = req_i;
    store_req_o.tag = '{source: '0, slot: slot_t'(free_slot)};
  end

  assign new_job = '{
    line: line_t'(req_i.addr >> MediaLineBits), len: BeatBits'(req_i.len), write: req_i.write,
    flushes: req_i.write && req_i.durable, tag: req_i.tag
  };

  assign store_wdata_valid_o = wdata_valid_i && write_open;
  assign wdata_ready_o       = store_wdata_ready_i && write_open;

  tandem_media_pace #(.DataWidth(DataWidth)) u_write_pace (
    .clk_i, .rst_i, .line_cost_i(timing_i.write_line_cost),
    .word_i(wdata_valid_i && wdata_ready_o), .open_o(write_open)
  );

  // Waiting
  logic [TimeBits-1:0] now_q, due;
  logic                timed, opens, evicts;
  index_t              timed_slot;
  line_t               evicted;
  slots_t              timed_slots, due_now, timing_q, ripe_q, stored_q, error_q;

  tandem_media_banks #(
    .LineAddrBits(LineAddrBits), .SlotBits(SlotBits), .Banks(Banks), .TimeBits(TimeBits),
    .Overhead(5 + Hidden)
  ) u_banks (
    .clk_i, .rst_i, .timing_i, .now_i(now_q), .valid_i(accept), .slot_i(free_slot),
    .line_i(new_job.line), .write_i(req_i.write), .durable_i(req_i.durable),
    .valid_o(timed), .slot_o(timed_slot), .due_o(due), .opens_o(opens), .evicts_o(evicts),
    .evicted_o(evicted)
  );

  assign cell_read_o = timed && opens;

  tandem_decode #(.Width(Slots)) u_timed (
    .valid_i(timed), .index_i(timed_slot), .onehot_o(timed_slots)
  );

  tandem_cam #(.Width(TimeBits), .Entries(Slots)) u_due (
    .clk_i, .write_i(timed_slots), .write_key_i(due), .key_i(now_q), .match_o(due_now)
  );

  // Answering
  logic [$bits(job_t)-1:0] jobs_q[Slots];
  logic [LineAddrBits:0]   evictions_q[Slots];

  job_t                job_q;
  line_t               evicted_q;
  logic                valid_q, evicts_q, failed_q, next_valid_q, next_failed_q, refill, word, load;
  logic [BeatBits-1:0] beat_q;
  logic                erring_q;
  slots_t              eligible, pick, taken, read_slot, written_slot;
  index_t              pick_slot, next_slot_q;

  // Errors go first, so that no read of what a failed write left behind can overtake the news.
  assign eligible = ripe_q & stored_q & (erring_q ? error_q : '1);

  tandem_arbiter #(.Width(Slots)) u_pick (
    .clk_i, .rst_i, .request_i(eligible), .advance_i(refill && |eligible),
    .grant_o(pick), .index_o(pick_slot)
  );

  tandem_media_pace #(.DataWidth(DataWidth)) u_read_pace (
    .clk_i, .rst_i, .line_cost_i(timing_i.read_line_cost), .word_i(word), .open_o(read_open)
  );

  // One cell write is reported a cycle, so a request that causes two answers a cycle later.
  assign cell_write_o = valid_q && (evicts_q || job_q.flushes);
  assign cell_addr_o  = addr_t'({evicts_q ? evicted_q : job_q.line, MediaLineBits'(0)});

  assign ack_valid_o = valid_q && job_q.write && !(evicts_q && job_q.flushes);
  assign ack_o       = '{tag: job_q.tag, error: failed_q};
  assign rsp_valid_o = valid_q && !job_q.write && read_open;
  assign rsp_o       = '{
    tag: job_q.tag, beat: beat_t'(beat_q), last: beat_q == job_q.len, error: failed_q
  };

  assign word   = rsp_valid_o && rsp_ready_i;
  assign retire = (word && rsp_o.last) || (ack_valid_o && ack_ready_i);
  assign load   = !valid_q || retire;
  assign refill = !next_valid_q || load;
  assign taken  = refill ? pick : '0;

  tandem_ram #(.Width(DataWidth), .AddrBits(SlotBits + BeatBits)) u_buffer (
    .clk_i, .write_i(store_rsp_valid_i),
    .write_addr_i({index_t'(store_rsp_i.tag.slot), BeatBits'(store_rsp_i.beat)}),
    .write_data_i(store_rdata_i), .read_i((load && next_valid_q) || word),
    .read_addr_i(load ? {next_slot_q, BeatBits'(0)} : {slot_q, beat_q + 1'b1}),
    .read_zero_i(1'b0), .read_data_o(rdata_o)
  );

  tandem_decode #(.Width(Slots)) u_read (
    .valid_i(store_rsp_valid_i), .index_i(index_t'(store_rsp_i.tag.slot)), .onehot_o(read_slot)
  );
  tandem_decode #(.Width(Slots)) u_written (
    .valid_i(store_ack_valid_i), .index_i(index_t'(store_ack_i.tag.slot)), .onehot_o(written_slot)
  );

  always_ff @(posedge clk_i) begin
    now_q <= now_q + 1'b1;
    if (accept) jobs_q[free_slot] <= new_job;
    if (timed) evictions_q[timed_slot] <= {evicts, evicted};

    timing_q <= (timing_q & ~due_now) | timed_slots;
    ripe_q   <= (ripe_q & ~taken) | (timing_q & due_now);
    stored_q <= (stored_q & ~taken) | (store_rsp_i.last ? read_slot : '0) | written_slot;
    error_q  <= (error_q & ~taken) |
                (store_rsp_i.error ? read_slot : '0) | (store_ack_i.error ? written_slot : '0);
    erring_q <= |error_q || (store_ack_valid_i && store_ack_i.error);

    if (evicts_q) evicts_q <= 1'b0;
    else job_q.flushes <= 1'b0;
    if (word) beat_q <= beat_q + 1'b1;
    if (refill) begin
      next_valid_q  <= |eligible;
      next_failed_q <= |(pick & error_q);
      next_slot_q   <= pick_slot;
    end
    if (load) begin
      valid_q               <= next_valid_q;
      failed_q              <= next_failed_q;
      slot_q                <= next_slot_q;
      job_q                 <= jobs_q[next_slot_q];
      {evicts_q, evicted_q} <= evictions_q[next_slot_q];
      beat_q                <= '0;
    end

    if (rst_i) begin
      now_q                                 <= '0;
      {timing_q, ripe_q, stored_q, error_q} <= '0;
      {next_valid_q, valid_q}               <= '0;
    end
  end

  logic unused_upper_bits;
  assign unused_upper_bits = ^{store_rsp_i, store_ack_i};

endmodule
