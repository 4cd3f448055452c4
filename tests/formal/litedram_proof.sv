// LiteDRAM takes write data and gives read data without asking. There is room for every read and
// data for every write (the lanes' own assertions), and each is the right one: words here hold
// their own addresses. An address always takes the same port, so it keeps its order.
module litedram_proof
  import tandem_pkg::*;
#(
  parameter int Lanes = 2,
  parameter int Parts = 1   // of a word, on the native port
) (
  input logic             clk_i,
  input logic             req_valid_i,
  input logic             line_i,
  input logic             long_i,
  input logic             write_i,
  input logic             wdata_valid_i,
  input logic [Lanes-1:0] cmd_ready_i,
  input logic [1:0]       move_i,   // read, write
  input logic [1:0]       lanes_i
);

  localparam int Port = 32 / Parts, AddrBits = 2 + $clog2(Parts);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  req_t                            req;
  rsp_t                            rsp;
  ack_t                            ack;
  logic [Lanes-1:0]                cmd_valid, cmd_we, moves[2];
  logic [Lanes-1:0][AddrBits-1:0]  cmd_addr, due[2];
  logic [31:0]                     rdata;
  logic [Port-1:0]                 wdata, port_rdata;
  logic [Port/8-1:0]               unused_we;
  logic req_ready, wdata_ready, rsp_valid, ack_valid, second_q, written_q, busy_q;

  function automatic logic [31:0] word_at(logic [1:0] word);
    for (int part = 0; part < Parts; part++) word_at[Port*part+:Port] = Port'(word * Parts + part);
  endfunction

  assign req = '{
    addr: addr_t'({line_i, 3'b0}), len: beat_t'(long_i), write: write_i, durable: 1'b0,
    tag: tag_t'({long_i, line_i})
  };

  // A word that is offered ahead of its request is left free.
  tandem_media_contract #(
    .DataWidth(32), .MediaLineBytes(8), .CountBits(3), .AssumeCore(1'b1)
  ) u_contract (
    .clk_i, .rst_i(rst), .req_valid_i, .req_ready_i(req_ready), .req_i(req),
    .wdata_valid_i(wdata_valid_i && req_valid_i && write_i), .wdata_ready_i(wdata_ready),
    .wdata_i('0), .wstrb_i('1), .wlast_i(second_q == long_i), .rsp_i(rsp_valid),
    .rsp_last_i(rsp.last), .ack_i(ack_valid)
  );

  tandem_media_litedram #(
    .DataWidth(32), .PortWidth(Port), .MediaLineBytes(8), .Lanes(Lanes), .AddrBits(AddrBits),
    .BankShift(AddrBits - 1), .LaneCommands(2), .LaneReads(2), .WriteWords(2)
  ) dut (
    .clk_i, .rst_i(rst), .req_valid_i, .req_ready_o(req_ready), .req_i(req), .wdata_valid_i,
    .wdata_ready_o(wdata_ready), .wdata_i(word_at({line_i, second_q})), .wstrb_i('1),
    .rsp_valid_o(rsp_valid), .rsp_o(rsp), .rdata_o(rdata), .ack_valid_o(ack_valid), .ack_o(ack),
    .cmd_valid_o(cmd_valid), .cmd_ready_i, .cmd_we_o(cmd_we), .cmd_addr_o(cmd_addr),
    .wdata_ready_i(moves[1]), .wdata_data_o(wdata), .wdata_we_o(unused_we),
    .rdata_valid_i(moves[0]), .rdata_data_i(port_rdata)
  );

  // Each port serves its commands in order, at any time, and one port moves a word each way.
  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    tandem_stream_contract #(.Width(AddrBits + 1)) u_cmd (
      .clk_i, .rst_i(rst), .valid_i(cmd_valid[lane]), .ready_i(cmd_ready_i[lane]),
      .data_i({cmd_we[lane], cmd_addr[lane]})
    );
    for (genvar we = 0; we < 2; we++) begin : gen_kind
      logic any;
      assign moves[we][lane] = !rst && any && move_i[we] && (Lanes == 1 || lanes_i[we] == 1'(lane));

      backlog #(.Width(AddrBits), .Depth(2 * Parts)) u_commands (
        .clk_i, .rst_i(rst),
        .push_i(cmd_valid[lane] && cmd_ready_i[lane] && cmd_we[lane] == 1'(we)),
        .data_i(cmd_addr[lane]), .pop_i(moves[we][lane]), .valid_o(any), .data_o(due[we][lane])
      );
    end
    always_ff @(posedge clk_i) begin
      if (!rst) begin
        assert (!cmd_valid[lane] || Lanes == 1 || cmd_addr[lane][AddrBits-1] == 1'(lane));
        assert (!moves[1][lane] || wdata == Port'(due[1][lane]));
      end
    end
  end

  assign port_rdata = Port'(due[0][Lanes == 1 ? 1'b0 : lanes_i[0]]);

  always_ff @(posedge clk_i) begin
    if (wdata_ready) second_q <= !req_ready;
    written_q <= wdata_ready && req_ready;
    busy_q    <= req_ready;
    if (rst) begin
      {second_q, written_q, busy_q} <= '0;
    end else begin
      assert (!wdata_ready || wdata_valid_i);
      assert (ack_valid == written_q && (!ack_valid || ack == {$past(req.tag), 1'b0}));
      if (rsp_valid) begin
        assert (rdata == word_at({rsp.tag.slot[0], rsp.beat[0]}));
        assert (rsp.last == (rsp.beat[0] == rsp.tag.slot[1]));
      end
      cover (busy_q && req_ready && moves[0] != 0 && moves[1] != 0);
    end
  end

  `include "litedram.svh"

endmodule
