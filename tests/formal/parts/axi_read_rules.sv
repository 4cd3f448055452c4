// The rules of AXI4's AR and R channels, for two IDs. Each burst is answered once, with as many
// beats as it asked for, in order within its ID. `addr_o` is the address of the beat on R.
module axi_read_rules
  import axi_rules_pkg::*;
#(
  parameter bit Manager   = 1'b0,  // which side is under proof
  parameter int DataWidth = 32,
  parameter int Depth     = 4      // bursts that an ID can have outstanding
) (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic                 arvalid_i,
  input  logic                 arready_i,
  input  burst_t               ar_i,
  input  logic                 rvalid_i,
  input  logic                 rready_i,
  input  logic                 rid_i,
  input  logic [DataWidth-1:0] rdata_i,
  input  logic [1:0]           rresp_i,
  input  logic                 rlast_i,
  output logic [1:0]           open_o,  // by ID
  output address_t             addr_o
);

  burst_t     oldest[2];
  logic [7:0] beats_q[2];

  for (genvar id = 0; id < 2; id++) begin : gen_id
    logic beat;
    assign beat = rvalid_i && rready_i && rid_i == 1'(id);

    backlog #(.Width($bits(burst_t)), .Depth(Depth)) u_bursts (
      .clk_i, .rst_i, .push_i(arvalid_i && arready_i && ar_i.id == 1'(id)), .data_i(ar_i),
      .pop_i(beat && rlast_i), .valid_o(open_o[id]), .data_o(oldest[id])
    );

    always_ff @(posedge clk_i) begin
      beats_q[id] <= rst_i || (beat && rlast_i) ? '0 : beats_q[id] + 8'(beat);
    end
  end

  assign addr_o = address_of(oldest[rid_i], beats_q[rid_i]);

  tandem_stream_contract #(.Width($bits(burst_t)), .AssumeSender(!Manager)) u_ar (
    .clk_i, .rst_i, .valid_i(arvalid_i), .ready_i(arready_i), .data_i(ar_i)
  );
  tandem_stream_contract #(.Width(DataWidth + 4), .AssumeSender(Manager)) u_r (
    .clk_i, .rst_i, .valid_i(rvalid_i), .ready_i(rready_i),
    .data_i({rid_i, rdata_i, rresp_i, rlast_i})
  );
  tandem_rule #(.Assumed(!Manager)) u_legal (
    .clk_i, .rst_i, .holds_i(!arvalid_i || is_legal(ar_i, DataWidth / 8))
  );
  tandem_rule #(.Assumed(Manager)) u_asked (
    .clk_i, .rst_i,
    .holds_i(!rvalid_i || (open_o[rid_i] && rlast_i == (beats_q[rid_i] == oldest[rid_i].len)))
  );

endmodule
