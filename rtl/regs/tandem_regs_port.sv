// The AXI4-Lite port. It passes one access at a time to the register block, and takes the strobes
// off a write that breaks a rule of tandem.rdl, so that none of it has any effect. Every access is
// answered OKAY. Reads and writes take turns.
//
// Latency: two cycles to the answer, or five for a tenant's register.
module tandem_regs_port
  import tandem_regrules_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        locked_i,  // these two bar some writes
  input  logic        started_i,

  // The core's own port, under its own names
  input  logic [15:0] s_axil_awaddr,
  input  logic        s_axil_awvalid,
  output logic        s_axil_awready,
  input  logic [31:0] s_axil_wdata,
  input  logic [3:0]  s_axil_wstrb,
  input  logic        s_axil_wvalid,
  output logic        s_axil_wready,
  output logic        s_axil_bvalid,
  input  logic        s_axil_bready,
  input  logic [15:0] s_axil_araddr,
  input  logic        s_axil_arvalid,
  output logic        s_axil_arready,
  output logic [31:0] s_axil_rdata,
  output logic        s_axil_rvalid,
  input  logic        s_axil_rready,

  // The register block
  output logic        request_o,  // a pulse; the next four hold until it is answered
  output logic        write_o,
  output logic [15:0] offset_o,
  output logic [31:0] data_o,
  output logic [3:0]  strobes_o,
  input  logic        answer_i,
  input  logic [31:0] data_i,

  // A write that broke a rule
  output logic        refused_o,
  output logic [15:0] refused_offset_o,  // of the last write that was refused
  output logic        refused_locked_o   // that was for the lock or the start, not for its value
);

  logic busy_q, illegal_q, barred_q, write;

  assign write          = s_axil_awvalid && s_axil_wvalid && !(s_axil_arvalid && write_o);
  assign s_axil_arready = request_o && !write_o;
  assign s_axil_awready = request_o && write_o;
  assign s_axil_wready  = request_o && write_o;
  assign refused_o      = s_axil_awready && (illegal_q || barred_q);

  always_ff @(posedge clk_i) begin
    request_o <= 1'b0;
    if (!busy_q && (write || s_axil_arvalid)) begin
      automatic rule_t rule   = rule_for({s_axil_awaddr[15:2], 2'b00}, s_axil_wdata, s_axil_wstrb);
      automatic logic  barred = (rule.lockable && locked_i) || (rule.until_start && started_i);
      {request_o, busy_q}   <= '1;
      {illegal_q, barred_q} <= {!rule.legal, barred};
      write_o   <= write;
      offset_o  <= {write ? s_axil_awaddr[15:2] : s_axil_araddr[15:2], 2'b00};
      data_o    <= s_axil_wdata;
      strobes_o <= rule.legal && !barred ? s_axil_wstrb : '0;
    end
    if ((s_axil_rvalid && s_axil_rready) || (s_axil_bvalid && s_axil_bready)) begin
      {busy_q, s_axil_rvalid, s_axil_bvalid} <= '0;
    end
    if (answer_i) begin
      {s_axil_rvalid, s_axil_bvalid} <= {!write_o, write_o};
      s_axil_rdata <= data_i;
    end
    if (refused_o) {refused_offset_o, refused_locked_o} <= {offset_o, barred_q};
    if (rst_i) begin
      {request_o, busy_q, write_o, s_axil_rvalid, s_axil_bvalid} <= '0;
      {refused_offset_o, refused_locked_o}                       <= '0;
    end
  end

  logic unused_low_bits;
  assign unused_low_bits = ^{s_axil_awaddr[1:0], s_axil_araddr[1:0]};

endmodule
