// Hands software the NVM pages that the last epoch wrote most, of both windows, one for each
// request. It keeps lists of its own, so it works beside any policy. Each epoch starts anew.
module tandem_heat_written
  import tandem_pkg::*;
  import tandem_translate_pkg::*;
  import tandem_heat_pkg::*;
#(
  parameter int PageBits = 14,
  parameter int Length   = 64  // pages kept for each power of two
) (
  input  logic     clk_i,
  input  logic     rst_i,

  // The counts
  input  counted_t counted_i,
  input  logic     tick_i,   // an epoch has been counted
  input  logic     epoch_i,  // the lowest bit of the stamp

  // The registers
  input  logic     next_i,  // ignored while busy
  output written_t written_o,

  // Its probes
  output probe_t   probe_o,
  input  logic     done_i,
  input  probed_t  result_i
);

  logic   next, busy_q, restart_q, found_q;
  found_t found;

  assign next = next_i && !busy_q;

  tandem_heat_hot #(.PageBits(PageBits), .Length(Length), .OnlyWrites(1'b1)) u_lists (
    .clk_i, .rst_i, .write_shift_i('0), .counted_i, .tick_i, .epoch_i,
    .search_i('{restart: restart_q, next: next}), .found_o(found), .probe_o, .done_i, .result_i
  );

  assign written_o = '{
    busy:       busy_q || next_i,
    found:      found_q,
    persistent: found_q && found.key.space == SpacePersistent,
    page:       found_q ? found.key.page : '0,
    writes:     found_q ? count_t'(found.count) : '0
  };

  always_ff @(posedge clk_i) begin
    restart_q <= rst_i || tick_i || (restart_q && busy_q);
    if (next) {busy_q, found_q} <= 2'b10;
    if (found.done) {busy_q, found_q} <= {1'b0, found.found};
    if (rst_i) {busy_q, found_q} <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^found;

endmodule
