// Says which window an address falls in, and which page of it. Combinational.
//
// Each window reaches up to the other's base or the end of the address space. The sizes are
// registers, so the map checks the page against them.
module tandem_host_window
  import tandem_pkg::*;
#(
  parameter  int          AddrWidth    = 32,
  parameter  int          PageBytes    = 4096,
  parameter  int          PageBits     = 14,
  parameter  logic [63:0] VolatileBase = 64'h0,
  parameter  logic [63:0] PersistBase  = 64'h8000_0000,
  localparam int          Width        = AddrWidth - $clog2(PageBytes)
) (
  input  logic [Width-1:0] page_i,  // the address without its page offset
  output key_t             key_o
);

  localparam int          Shift        = $clog2(PageBytes);
  localparam bit          PersistOnTop = PersistBase >= VolatileBase;
  localparam logic [63:0] LowerBase    = (PersistOnTop ? VolatileBase : PersistBase) >> Shift;
  localparam logic [63:0] UpperBase    = (PersistOnTop ? PersistBase : VolatileBase) >> Shift;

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
    key_o.page = page_t'(PageBits'(from_base));
    if (from_base[Width] || |(from_base >> PageBits)) key_o.space = SpaceNone;
    else key_o.space = upper == PersistOnTop ? SpacePersistent : SpaceVolatile;
  end

endmodule
