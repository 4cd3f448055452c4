// Throttling: a regulator, settings and monitors for each tenant and for the swap unit. It holds no
// request. It tells `commit` who may use the NVM, and hears from it who has.
//
// A register access is answered three cycles after `access_i.valid`, and must hold until then.
module tandem_qos_tenants
  import tandem_pkg::*;
  import tandem_host_pkg::*;
  import tandem_qos_pkg::*;
  import tandem_regrules_pkg::*;
#(
  parameter  cfg_t Cfg      = DefaultCfg,
  localparam int   NumPorts = Cfg.NumPorts,
  localparam int   Tenants  = Cfg.NumPorts + 1  // the last is the swap unit
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  output logic                  ready_o,  // the monitors have been cleared

  // The registers
  input  register_access_t      access_i,
  output register_answer_t      answer_o,

  input  costs_t                costs_i,

  // The scheduler and commit
  input  logic                  share_window_i,  // it reorders
  output weight_t               weights_o[Tenants],
  output range_t                ranges_o[NumPorts],

  // Commit
  input  usage_t                usage_i,
  input  sent_t                 sent_i,          // a request has left it
  input  logic [2*NumPorts-1:0] waiting_i,       // by channel: it is throttled
  output logic [2*NumPorts-1:0] open_o,          // it may use the NVM
  input  logic                  swap_waiting_i,  // likewise the swap unit
  output logic                  swap_open_o,

  // The start and the end of each read
  input  arrival_t              arrivals_i[NumPorts],
  input  logic                  rsp_valid_i,
  input  rsp_t                  rsp_i
);

  // A page is zeroed to its end, and a swap finishes the lines that it has begun.
  localparam int Overshoot  = Cfg.PageBytes / Cfg.MediaLineBytes + 4 * Cfg.CopyWindow;
  localparam int TenantBits = $clog2(Tenants);
  localparam int PortBits   = index_bits(NumPorts);

  logic [1:0]           asked_q;
  logic [Tenants-1:0]   chosen;
  logic [2*Tenants-1:0] room, waiting, open;
  logic [31:0]          settings[Tenants], cost_used[Tenants], throttled[Tenants];
  range_t               ranges[Tenants];
  cost_t                cost_q;
  source_t              source;
  int                  offset;

  assign source = source_t'(access_i.offset / 14'(TenantStride));
  assign offset = int'(access_i.offset) % TenantStride;

  tandem_qos_quota #(
    .NumPorts(NumPorts), .Outstanding(Cfg.Outstanding), .Window(Cfg.ScheduleWindow)
  ) u_quota (
    .clk_i, .rst_i, .enable_i(share_window_i), .entered_i(usage_i), .sent_i,
    .room_o(room[2*NumPorts-1:0])
  );

  // A step of a swap both reads and writes.
  assign room[2*NumPorts+:2] = '1;
  assign waiting             = {swap_waiting_i, 1'b0, waiting_i};
  assign open_o              = open[2*NumPorts-1:0];
  assign swap_open_o         = open[2*NumPorts+1];
  assign ranges_o            = ranges[0:NumPorts-1];

  for (genvar t = 0; t < Tenants; t++) begin : gen_tenant
    localparam source_t Source = payer_at(t, NumPorts);

    regulation_t regulation;

    assign chosen[t] = source == Source;

    tandem_qos_settings #(.PageBits(Cfg.PageBits), .HasRange(t < NumPorts)) u_settings (
      .clk_i, .rst_i, .write_i(asked_q[0] && access_i.write && chosen[t] && offset < 64),
      .offset_i(6'(offset)), .data_i(access_i.data), .strobes_i(access_i.strobes),
      .data_o(settings[t]), .regulation_o(regulation), .weight_o(weights_o[t]), .range_o(ranges[t])
    );

    tandem_qos_regulator #(.Overshoot(Overshoot)) u_regulator (
      .clk_i, .rst_i, .regulation_i(regulation),
      .used_i(usage_i.valid && usage_i.nvm && usage_i.payer == Source),
      .used_write_i(usage_i.write), .cost_i(cost_q), .waiting_i(waiting[2*t+:2]),
      .room_i(room[2*t+:2]), .open_o(open[2*t+:2]),
      .cost_used_o(cost_used[t]), .throttled_o(throttled[t])
    );
  end

  logic [1:0]          cleared;
  logic [31:0]         accesses, samples;
  logic                timed;
  logic [PortBits-1:0] timed_port;
  latency_bin_t        bin;

  assign ready_o = &cleared;

  function automatic logic [TenantBits-1:0] index_of(source_t who);
    return TenantBits'(tenant_of(who, source_t'(NumPorts)));
  endfunction

  tandem_qos_counters #(.AddrBits(TenantBits + 2), .AmountBits($bits(lines_t))) u_accesses (
    .clk_i, .rst_i, .ready_o(cleared[0]), .add_i(usage_i.valid),
    .addr_i({index_of(usage_i.payer), usage_i.nvm, usage_i.write}),
    .amount_i(usage_i.lines),
    .read_addr_i({index_of(source), 2'(offset >> 2)}), .value_o(accesses)
  );

  tandem_qos_latency #(.NumPorts(NumPorts), .Outstanding(Cfg.Outstanding)) u_latency (
    .clk_i, .rst_i, .arrivals_i, .rsp_valid_i, .rsp_i,
    .valid_o(timed), .port_o(timed_port), .bin_o(bin)
  );

  tandem_qos_counters #(.AddrBits(PortBits + $bits(latency_bin_t))) u_histograms (
    .clk_i, .rst_i, .ready_o(cleared[1]), .add_i(timed), .addr_i({timed_port, bin}),
    .amount_i(1'b1), .read_addr_i({PortBits'(source), latency_bin_t'(offset >> 2)}),
    .value_o(samples)
  );

  logic [31:0] data;

  always_comb begin
    data = '0;
    for (int t = 0; t < Tenants; t++) begin
      if (chosen[t] && offset < 64) data |= settings[t];
      if (chosen[t] && offset == TenantCostUsed) data |= cost_used[t];
      if (chosen[t] && offset == TenantThrottled) data |= throttled[t];
    end
    if (|chosen && offset >> 4 == TenantDramReads >> 4) data |= accesses;
    if (|chosen[NumPorts-1:0] && offset >= TenantLatency) data |= samples;
  end

  always_ff @(posedge clk_i) begin
    cost_q   <= costs_i[{usage_i.write, usage_i.whole}];
    asked_q  <= {asked_q[0], access_i.valid};
    answer_o <= '{valid: asked_q[1], data: asked_q[1] ? data : '0};
    if (rst_i) {asked_q, answer_o.valid} <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^{open[2*NumPorts], ranges[NumPorts]};

endmodule
