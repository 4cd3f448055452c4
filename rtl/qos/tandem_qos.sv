// The tenants' limits and monitors, or in a build without them, no limits at all.
module tandem_qos
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
  import tandem_host_pkg::*;
  import tandem_qos_pkg::*;
#(
  parameter  cfg_t Cfg      = DefaultCfg,
  localparam int   NumPorts = Cfg.NumPorts
) (
  input  logic                  clk_i,
  input  logic                  rst_i,
  output logic                  cleared_o,  // the monitors, after reset

  // The registers
  input  register_access_t      access_i,
  output register_answer_t      answer_o,
  input  costs_t                costs_i,

  // Commit, by channel
  output range_t                ranges_o[NumPorts],
  output logic [2*NumPorts-1:0] open_o,       // it may use the NVM
  input  logic [2*NumPorts-1:0] throttled_i,  // it waits for that
  input  usage_t                usage_i,

  // The swap unit, likewise
  output logic                  swap_open_o,
  input  logic                  swap_waiting_i,

  // The scheduler
  input  logic                  reorders_i,  // so its queue is worth sharing out
  output weight_t               weights_o[NumPorts+1],
  input  sent_t                 sent_i,

  // The start and the end of each read
  input  arrival_t              arrivals_i[NumPorts],
  input  bus_t                  bus_i
);

  if (Cfg.HasQos != 0) begin : gen_qos
    tandem_qos_tenants #(.Cfg(Cfg)) u_tenants (
      .clk_i, .rst_i, .ready_o(cleared_o), .access_i, .answer_o,
      .costs_i, .share_window_i(reorders_i), .weights_o, .ranges_o,
      .usage_i, .sent_i, .waiting_i(throttled_i), .open_o, .swap_waiting_i, .swap_open_o,
      .arrivals_i, .rsp_valid_i(bus_i.rsp_valid), .rsp_i(bus_i.rsp)
    );
  end else begin : gen_no_qos
    assign {cleared_o, open_o, swap_open_o} = '1;
    assign ranges_o                         = '{default: '0};
    assign weights_o                        = '{default: '0};

    always_ff @(posedge clk_i) answer_o <= '{valid: access_i.valid && !rst_i, data: '0};

    logic unused_inputs;
    assign unused_inputs = ^{
      access_i, costs_i, throttled_i, usage_i, swap_waiting_i, reorders_i, sent_i, arrivals_i[0]
    };
  end

  logic unused_fields;
  assign unused_fields = ^bus_i;

endmodule
