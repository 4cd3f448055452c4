// What the parts of an AXI4 port share, and what the port tells those that time its requests.
package tandem_host_pkg;

  import tandem_pkg::*;

  // A segment is a run of a burst's beats at rising addresses within one media line.
  typedef struct packed {
    line_offset_t        first;      // first byte, aligned to the beat size
    line_offset_t        last;       // last byte
    logic [LineBits-1:0] size_mask;  // bytes a beat, less one
  } segment_t;

  // A segment has entered its port, and has been given a tag.
  typedef struct packed {
    logic  valid;
    slot_t slot;
  } arrival_t;

endpackage
