// Times every read of every tenant, from its arrival in the port to its last word from a medium,
// and says which bin of the histogram that falls in.
//
// Bins 0 to 15 are exact. Above them each power of two has eight bins, so none is wider than an
// eighth of its value. The last bin takes all that is longer, up to 2**TimeBits cycles.
module tandem_qos_latency
  import tandem_pkg::*;
  import tandem_host_pkg::*;
  import tandem_qos_pkg::*;
#(
  parameter  int NumPorts    = 2,
  parameter  int Outstanding = 8,
  localparam int PortBits    = index_bits(NumPorts)
) (
  input  logic                clk_i,
  input  logic                rst_i,

  // The start and the end of each read
  input  arrival_t            arrivals_i[NumPorts],
  input  logic                rsp_valid_i,
  input  rsp_t                rsp_i,

  // A read that has been timed
  output logic                valid_o,
  output logic [PortBits-1:0] port_o,
  output latency_bin_t        bin_o
);

  localparam int SlotBits = $clog2(Outstanding);
  localparam int TimeBits = 24;

  typedef logic [TimeBits-1:0] time_t;

  time_t               now_q, arrived[NumPorts], latency_q;
  logic [1:0]          valid_q;
  logic [PortBits-1:0] ports_q[2];
  logic [SlotBits-1:0] slot_q;

  for (genvar p = 0; p < NumPorts; p++) begin : gen_port
    time_t times_q[Outstanding];

    // The answer is looked at a cycle late, so the arrival is noted a cycle late too.
    arrival_t arrival_q;

    always_ff @(posedge clk_i) begin
      arrival_q <= arrivals_i[p];
      if (arrival_q.valid) times_q[SlotBits'(arrival_q.slot)] <= now_q;
    end

    assign arrived[p] = times_q[slot_q];

    logic unused_slot_bits;
    assign unused_slot_bits = ^arrival_q;
  end

  function automatic latency_bin_t bin_of(time_t latency);
    bin_of = latency_bin_t'(latency[3:0]);
    for (int top = 4; top < 18; top++) begin
      if (latency[top]) bin_of = {4'(top - 2), latency[top-1-:3]};
    end
    if (|(latency >> 18)) bin_of = '1;
  endfunction

  always_ff @(posedge clk_i) begin
    now_q   <= now_q + 1'b1;
    valid_q <= {valid_q[0], rsp_valid_i && rsp_i.last && is_tenant(rsp_i.tag.source)};
    ports_q <= '{NumPorts > 1 ? PortBits'(rsp_i.tag.source) : '0, ports_q[0]};
    slot_q  <= SlotBits'(rsp_i.tag.slot);
    if (valid_q[0]) latency_q <= now_q - arrived[ports_q[0]];

    valid_o <= valid_q[1];
    port_o  <= ports_q[1];
    if (valid_q[1]) bin_o <= bin_of(latency_q);
    if (rst_i) {now_q, valid_q, valid_o} <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^rsp_i;

endmodule
