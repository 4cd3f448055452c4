// Says which window an address falls in, and which page of it. Combinational.
//
// Each window reaches up to the other's base or the end of the address space. The sizes are
// registers, so `commit` checks the page against them.
module tandem_host_window
  import tandem_pkg::*;
  import tandem_translate_pkg::*;
#(
  parameter  cfg_t Cfg   = DefaultCfg,
  localparam int   Width = Cfg.AddrWidth - $clog2(Cfg.PageBytes)
) (
  input  logic [Width-1:0] page_i,  // the address without its page offset
  output key_t             key_o    // in SpaceNone if it is in neither window
);

  localparam logic [63:0] Volatile     = Cfg.VolatileBase >> $clog2(Cfg.PageBytes);
  localparam logic [63:0] Persistent   = Cfg.PersistBase >> $clog2(Cfg.PageBytes);
  localparam bit          PersistOnTop = Persistent >= Volatile;
  localparam logic [63:0] LowerBase    = PersistOnTop ? Volatile : Persistent;
  localparam logic [63:0] UpperBase    = PersistOnTop ? Persistent : Volatile;

  // Only the bits from a base's lowest set bit up take part in subtracting it, so the usual,
  // well-aligned bases cost next to nothing. The top bit of the result is the borrow.
  function automatic logic [Width:0] minus(logic [Width-1:0] page, logic [Width-1:0] base);
    logic [Width:0] below = ({1'b0, base} & -{1'b0, base}) - 1'b1;
    return (({1'b0, page} & ~below) - {1'b0, base}) | ({1'b0, page} & below);
  endfunction

  logic [Width:0] from_upper, from_base;
  logic           upper;

  always_comb begin
    from_upper = minus(page_i, Width'(UpperBase));
    upper      = !from_upper[Width];
    from_base  = upper ? from_upper : minus(page_i, Width'(LowerBase));
    key_o.page = page_t'(Cfg.PageBits'(from_base));
    if (from_base[Width] || |(from_base >> Cfg.PageBits)) key_o.space = SpaceNone;
    else key_o.space = upper == PersistOnTop ? SpacePersistent : SpaceVolatile;
  end

endmodule
