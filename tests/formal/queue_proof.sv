// A tier's queue never overflows while tenants keep to its room and Tandem has at most Reserved
// requests of its own in flight, as commit_proof and mover_proof assert. Each write's words follow
// in the order of the requests, whole, and from the right source.
module queue_proof
  import tandem_pkg::*;
  import tandem_fabric_pkg::*;
(
  input logic clk_i,
  input logic push_i,
  input logic own_i,
  input logic write_i,
  input logic grant_i,
  input logic req_ready_i,
  input logic wdata_ready_i
);

  localparam int Depth = 4, Reserved = 2;

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  // Writes are numbered, and their numbers decide their lengths. A word holds its place.
  typedef struct packed {
    logic [3:0] write;
    logic       beat;
  } place_t;

  logic [15:0] longs_q;

  function automatic logic ends(place_t place);
    return place.beat == longs_q[place.write];
  endfunction

  function automatic place_t after(place_t place);
    return ends(place) ? {place.write + 4'd1, 1'b0} : {place.write, 1'b1};
  endfunction

  req_t        req, out;
  fetch_t      fetch;
  room_t       room;
  place_t      fetched_q, due_q;
  logic [31:0] wdata;
  logic [3:0]  number_q, unused_strb;
  logic [1:0]  requests_q, writes_q;  // Tandem's own, that are queued or have words to be fetched
  logic        push, unused_full, fetch_valid, req_valid, wdata_valid, wlast, word;

  assign push = !rst && push_i &&
                (own_i ? int'(requests_q) < Reserved && int'(writes_q) < Reserved : room.favored);
  assign word = wdata_valid && wdata_ready_i;
  assign req  = '{
    len: beat_t'(longs_q[number_q]), write: write_i, tag: tag_t'({own_i, number_q}), default: '0
  };

  tandem_fabric_queue #(
    .DataWidth(32), .Depth(Depth), .Reserved(Reserved), .FallThrough(1'b1)
  ) dut (
    .clk_i, .rst_i(rst), .push_i(push), .req_i(req), .part_valid_i(push), .part_i(whole_part(req)),
    .room_o(room), .full_o(unused_full), .fetch_valid_o(fetch_valid),
    .fetch_grant_i(fetch_valid && grant_i), .fetch_o(fetch), .fetch_data_i(32'(fetched_q)),
    .fetch_strb_i('1), .req_valid_o(req_valid), .req_ready_i, .req_o(out),
    .wdata_valid_o(wdata_valid), .wdata_ready_i, .wdata_o(wdata), .wstrb_o(unused_strb),
    .wlast_o(wlast)
  );

  tandem_stream_contract #(.Width(33)) u_wdata (
    .clk_i, .rst_i(rst), .valid_i(wdata_valid), .ready_i(wdata_ready_i), .data_i({wlast, wdata})
  );
  streak u_streak (.clk_i, .happens_i(word && wlast && push && req_valid && req_ready_i));
  deadline #(.Cycles(2)) u_deadline (
    .clk_i, .waiting_i(!rst && due_q.write != number_q && !wdata_valid && grant_i),
    .excused_i(1'b0)
  );

  always_ff @(posedge clk_i) begin
    automatic place_t fetching = {fetch.tag.slot[3:0], fetch.beat[0]};
    automatic logic   fetched  = fetch_valid && grant_i && ends(fetching) && fetch.tag.slot[4];
    longs_q    <= longs_q;
    fetched_q  <= fetching;
    number_q   <= number_q + 4'(push && write_i);
    requests_q <= requests_q + 2'(push && own_i) - 2'(req_valid && req_ready_i && out.tag.slot[4]);
    writes_q   <= writes_q + 2'(push && own_i && write_i) - 2'(fetched);
    if (word) due_q <= after(due_q);
    if (rst) begin
      {number_q, requests_q, writes_q, due_q} <= '0;
    end else begin
      assert (room.favored || !room.any);
      assert (!wdata_valid || (wdata == 32'(due_q) && wlast == ends(due_q)));
      cover (int'(requests_q) == Reserved && dut.requests == 3'(Depth));
    end
  end

  `include "queue.svh"

endmodule
