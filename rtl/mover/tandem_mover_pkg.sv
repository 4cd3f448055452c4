// What the mover is asked to do, and what it shows of its work.
package tandem_mover_pkg;

  import tandem_pkg::*;
  import tandem_translate_pkg::*;

  typedef logic [$clog2(MaxPageBytes/LineBytes):0] progress_t;  // media lines into a page

  // Media lines below `moved` have changed places; those from there up to `locked` are in flight.
  typedef struct packed {
    logic      active;
    page_t     page_a;
    page_t     page_b;
    frame_t    frame_a;  // where they were before
    frame_t    frame_b;
    progress_t moved;
    progress_t locked;
  } swap_state_t;

  // It is taken if the mover is `ready`.
  typedef struct packed {
    logic  valid;
    logic  promotion;  // refuse it unless page A is in the NVM, and page B in DRAM
    page_t page_a;
    page_t page_b;
  } swap_order_t;

  typedef struct packed {
    logic ready;    // no swap is running
    logic swapped;  // these two are pulses, and one of them ends each order
    logic refused;
  } swap_status_t;

  typedef struct packed {
    logic    start;
    tenant_t tenant;  // whose write needs the page, and who pays
    page_t   page;
  } zero_order_t;

  // Software's command to zero one media line. The page and the line hold while it is busy.
  typedef struct packed {
    logic      valid;  // a pulse
    key_t      key;
    progress_t line;
  } zero_line_t;

  typedef struct packed {
    logic busy;
    logic refused;  // there is no such page, or the write failed
  } zeroed_line_t;

  // The tag of a write of zeros, as `payer_of` reads it.
  function automatic tag_t zero_tag(tenant_t tenant, slot_t number);
    logic unused_upper_bits = ^number;
    return {SourceZero, tenant, ($bits(slot_t) - $bits(tenant_t))'(number)};
  endfunction

endpackage
