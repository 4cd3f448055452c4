// The spare stage's hash table is a map. One key, any, is followed through any searches and stores:
// a search finds it exactly if it has been stored, with its last value, and every search ends.
module table_proof (
  input logic       clk_i,
  input logic [2:0] watched_i,
  input logic [2:0] key_i,
  input logic       value_i,
  input logic       find_i,
  input logic       store_i,
  input logic [1:0] cell_i
);

  logic rst = 1'b1;
  always_ff @(posedge clk_i) rst <= 1'b0;

  logic [2:0] watched_q, key_q, key;
  logic       busy, hit, value, empty, full, find, store, searched_q, stored_q, value_q;

  assign find  = !rst && !busy && find_i;
  assign store = !rst && !busy && !find && searched_q && store_i && (hit || !full);
  assign key   = find ? key_i : key_q;

  // verilator lint_off PINCONNECTEMPTY
  tandem_spare_table #(.KeyBits(3), .ValueBits(1), .CellBits(2)) dut (
    .clk_i, .rst_i(rst), .empty_o(empty), .full_o(full), .key_i(key), .find_i(find), .busy_o(busy),
    .hit_o(hit), .value_o(value), .store_i(store), .value_i, .cell_i, .shown_o(), .shown_key_o(),
    .shown_value_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  deadline #(.Cycles(6)) u_deadline (.clk_i, .waiting_i(!rst && busy), .excused_i(1'b0));

  always_ff @(posedge clk_i) begin
    key_q <= key;
    if (find) searched_q <= 1'b1;
    if (store && key == watched_q) {stored_q, value_q} <= {1'b1, value_i};
    if (rst) begin
      {watched_q, searched_q, stored_q} <= {watched_i, 2'b00};
    end else begin
      assert (!(empty && stored_q));
      if (searched_q && !busy && key_q == watched_q) begin
        assert (hit == stored_q && value == (stored_q && value_q));
        cover (hit && $past(dut.collided_q, 2));
      end
    end
  end

endmodule
