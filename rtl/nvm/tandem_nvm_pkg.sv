// The settings and the state of the NVM's stages, as the registers have them.
package tandem_nvm_pkg;

  import tandem_pkg::*;

  typedef logic [$bits(addr_t)-LineBits-1:0] media_line_t;
  typedef logic [19:0]                       region_t;
  typedef logic [15:0]                       interval_t;
  typedef logic [55:0]                       moves_t;  // lasts for centuries at full speed

  typedef enum logic [1:0] {
    LevelingOff,
    LevelingPlain,
    LevelingRandomized
  } leveling_e;

  typedef struct packed {
    leveling_e   leveling;
    interval_t   interval;
    logic [23:0] region_lines;
  } wear_settings_t;

  typedef enum logic [1:0] {
    ScheduleOff,
    ScheduleFifo,
    ScheduleReadFirst,
    ScheduleFair
  } schedule_e;

  typedef struct packed {
    schedule_e   mode;
    logic [2:0]  bank_bits;
    logic [2:0]  depth;
    logic [15:0] deadline;
  } schedule_t;

  typedef struct packed {
    wear_settings_t wear;
    schedule_t      schedule;
    logic           resized;  // a size or a wear setting has been written; a pulse
    logic           format;   // the command
    logic           query;    // the command, which asks for the gap moves of `region`
    region_t        region;
  } nvm_settings_t;

  typedef struct packed {
    logic                     sized;  // the next three follow from the present settings
    logic                     legal;
    page_t                    frames;
    logic [$bits(region_t):0] regions;
    logic                     mounted;
    logic                     formatted;
    page_t                    wiped;  // by that format, so far
    fault_e                   refusal;
  } mount_status_t;

  typedef struct packed {
    mount_status_t mount;
    logic          stopped;  // by a media error in a gap move
    logic          idle;
    logic          querying;
    moves_t        moves;    // of the last query's region
  } nvm_status_t;

endpackage
