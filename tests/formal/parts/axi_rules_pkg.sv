// AXI4's bursts, written from the specification and not from the RTL.
package axi_rules_pkg;

  localparam logic [1:0] Fixed = 0, Incr = 1, Wrap = 2;

  typedef logic [15:0] address_t;

  typedef struct packed {
    logic       id;
    address_t   addr;
    logic [7:0] len;
    logic [2:0] size;
    logic [1:0] kind;
  } burst_t;

  function automatic address_t aligned(burst_t burst);
    return burst.addr & (16'hffff << burst.size);
  endfunction

  function automatic address_t address_of(burst_t burst, logic [7:0] beat);
    address_t span   = ((16'(burst.len) + 16'd1) << burst.size) - 16'd1;
    address_t onward = aligned(burst) + (16'(beat) << burst.size);
    if (beat == 0 || burst.kind == Fixed) return burst.addr;
    return burst.kind == Wrap ? (burst.addr & ~span) | (onward & span) : onward;
  endfunction

  // The proofs of a port keep to bursts of one or two words of four bytes.
  function automatic logic is_short(burst_t burst);
    return burst.len <= 1 && burst.size == 2 && burst.addr[1:0] == 0 && is_legal(burst, 4);
  endfunction

  function automatic logic is_legal(burst_t burst, int bus_bytes);
    if (1 << burst.size > bus_bytes) return 1'b0;
    unique case (burst.kind)
      Fixed:   return burst.len < 16;
      Incr:    return address_of(burst, burst.len) >> 12 == burst.addr >> 12;
      Wrap:    return burst.len inside {1, 3, 7, 15} && burst.addr == aligned(burst);
      default: return 1'b0;
    endcase
  endfunction

endpackage
