// The tenants' limits, and what they are charged for.
package tandem_qos_pkg;

  import tandem_pkg::*;

  typedef logic [11:0] cost_t;   // below one CostUnit, which is 4096
  typedef cost_t [3:0] costs_t;  // by {write, whole media line}
  typedef logic [5:0]  weight_t;
  typedef logic [6:0]  latency_bin_t;

  // The swap unit is the tenant after the ports.
  function automatic source_t tenant_of(source_t payer, source_t ports);
    return is_tenant(payer) ? payer : ports;
  endfunction

  function automatic source_t payer_at(int tenant, int ports);
    return tenant < ports ? source_t'(tenant) : SourceCopy;
  endfunction

  typedef struct packed {
    logic [7:0]  burst;  // CostUnits
    logic [23:0] rate;   // CostUnits in 2**24 cycles
  } budget_t;

  typedef struct packed {
    logic    limited;
    logic    write_limited;
    logic    paused;
    budget_t budget;
    budget_t write_budget;
  } regulation_t;

  typedef struct packed {
    logic        confined;
    page_t [1:0] first;  // by window: volatile, persistent
    page_t [1:0] beyond;
  } range_t;

  // A request that someone pays for has committed.
  typedef struct packed {
    logic    valid;
    source_t payer;  // a tenant, or SourceCopy for the swap unit
    logic    zeros;  // it is not that tenant's own, but zeroes a page for it
    logic    nvm;
    logic    write;
    logic    whole;  // media line
    lines_t  lines;
  } usage_t;

  // A request has left the scheduler.
  typedef struct packed {
    logic    valid;
    source_t source;
    logic    write;
  } sent_t;

  // An access to the tenants' registers.
  typedef struct packed {
    logic        valid;
    logic        write;
    logic [13:0] offset;
    logic [31:0] data;
    logic [3:0]  strobes;
  } register_access_t;

  typedef struct packed {
    logic        valid;
    logic [31:0] data;
  } register_answer_t;

endpackage
