// What `make linux-sim` simulates: the Linux SoC, as LiteX generates it.
//
// +fault=swap sticks a bit of the data that swaps move. With +unreadable=WORD, in hexadecimal, the
// NVM fails every read of a burst that begins with this word, as if its ECC had given up.
module linux_sim (
  input  logic clk,
  input  logic rst,
  input  logic serial_rx,
  output logic serial_tx
);

  /* verilator lint_off PINMISSING */
  soc u_soc (.clk, .rst, .serial_rx, .serial_tx);
  /* verilator lint_on PINMISSING */

`ifndef STOCK
  `define STORE u_soc.tandem.gen_emulator

  logic [31:0] unreadable;

  initial begin
    if ($test$plusargs("fault=swap")) force u_soc.tandem.u_core.u_mover.fetch_data_o[9] = 1'b0;
    if ($value$plusargs("unreadable=%h", unreadable)) begin
      force `STORE.rsp.error = `STORE.rdata[31:0] == unreadable;
    end
  end

  `undef STORE
`endif

endmodule
