// The rules of AXI4's AW, W and B channels, for two IDs. Each burst is answered once, after its
// address and all its data. `addr_o` is the address of the beat on W.
//
// It also asserts that no beat moves before its address has been offered, which AXI would allow.
module axi_write_rules
  import axi_rules_pkg::*;
#(
  parameter bit Manager   = 1'b0,  // which side is under proof
  parameter int DataWidth = 32,
  parameter int Depth     = 4      // bursts that can be outstanding
) (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   awvalid_i,
  input  logic                   awready_i,
  input  burst_t                 aw_i,
  input  logic                   wvalid_i,
  input  logic                   wready_i,
  input  logic [DataWidth-1:0]   wdata_i,
  input  logic [DataWidth/8-1:0] wstrb_i,
  input  logic                   wlast_i,
  input  logic                   bvalid_i,
  input  logic                   bready_i,
  input  logic                   bid_i,
  input  logic [1:0]             bresp_i,
  output logic [1:0]             open_o,  // by ID: a response is due
  output address_t               addr_o
);

  burst_t     queued, writing;
  logic [7:0] beat_q;
  logic       offered_q, offer, any_queued, known, beat, ends;

  assign offer   = awvalid_i && !offered_q;
  assign known   = any_queued || offer;
  assign writing = any_queued ? queued : aw_i;
  assign beat    = wvalid_i && wready_i;
  assign ends    = beat && beat_q == writing.len;
  assign addr_o  = address_of(writing, beat_q);

  backlog #(.Width($bits(burst_t)), .Depth(Depth + 1)) u_unwritten (
    .clk_i, .rst_i, .push_i(offer && (any_queued || !ends)), .data_i(aw_i),
    .pop_i(ends && any_queued), .valid_o(any_queued), .data_o(queued)
  );

  always_ff @(posedge clk_i) begin
    offered_q <= !rst_i && awvalid_i && !awready_i;
    beat_q    <= rst_i || ends ? '0 : beat_q + 8'(beat);
    if (!rst_i) assert (known || !beat);
  end

  for (genvar id = 0; id < 2; id++) begin : gen_id
    logic       answer, addressed, written;
    logic [1:0] unused_data;

    assign answer     = bvalid_i && bready_i && bid_i == 1'(id);
    assign open_o[id] = addressed && written;

    backlog #(.Depth(Depth)) u_addressed (
      .clk_i, .rst_i, .push_i(awvalid_i && awready_i && aw_i.id == 1'(id)), .data_i(1'b0),
      .pop_i(answer), .valid_o(addressed), .data_o(unused_data[0])
    );
    backlog #(.Depth(Depth)) u_written (
      .clk_i, .rst_i, .push_i(ends && writing.id == 1'(id)), .data_i(1'b0),
      .pop_i(answer), .valid_o(written), .data_o(unused_data[1])
    );
  end

  tandem_stream_contract #(.Width($bits(burst_t)), .AssumeSender(!Manager)) u_aw (
    .clk_i, .rst_i, .valid_i(awvalid_i), .ready_i(awready_i), .data_i(aw_i)
  );
  tandem_stream_contract #(.Width(DataWidth / 8 * 9 + 1), .AssumeSender(!Manager)) u_w (
    .clk_i, .rst_i, .valid_i(wvalid_i), .ready_i(wready_i), .data_i({wdata_i, wstrb_i, wlast_i})
  );
  tandem_stream_contract #(.Width(3), .AssumeSender(Manager)) u_b (
    .clk_i, .rst_i, .valid_i(bvalid_i), .ready_i(bready_i), .data_i({bid_i, bresp_i})
  );
  tandem_rule #(.Assumed(!Manager)) u_legal (
    .clk_i, .rst_i, .holds_i(!awvalid_i || is_legal(aw_i, DataWidth / 8))
  );
  tandem_rule #(.Assumed(!Manager)) u_last (.clk_i, .rst_i, .holds_i(!beat || wlast_i == ends));
  tandem_rule #(.Assumed(Manager)) u_asked (.clk_i, .rst_i, .holds_i(!bvalid_i || open_o[bid_i]));

endmodule
