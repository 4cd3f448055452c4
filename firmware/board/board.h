// What the console's files share. A function that returns false has said why.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "driver.h"
#include "soc.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define IN_DRAM __attribute__((section(".scratch")))  // not initialised

// main.c

bool running_from_rom(void);

// terminal.c

char* terminal_read(void);  // waits for a command
void terminal_finish(bool succeeded);
bool terminal_receive(uint8_t* to, uint32_t bytes, uint32_t crc);
void terminal_put(char character);
void terminal_flush(void);
void terminal_attend(void);  // for interrupts: shows the host that we live, and hears Ctrl-C
bool terminal_cancelled(void);

__attribute__((format(printf, 1, 2))) void say(const char* format, ...);
__attribute__((format(printf, 1, 2))) bool fail(const char* format, ...);  // returns false
bool parse_number(const char* text, uint32_t* value);
uint32_t crc32(uint32_t crc, const void* data, uint32_t bytes);

// settings.c

typedef struct {
    uint32_t pattern, bytes, access, writes, gap, persistent;
} workload_t;
enum { PATTERN_OFF, PATTERN_UNIFORM, PATTERN_ZIPF, PATTERN_STREAM, PATTERN_HAMMER };

typedef struct {
    uint32_t spi, seed, seed_given, dram_bytes, warmup, raw;
    workload_t workloads[BOARD_GENERATORS];
} options_t;
extern options_t options;

void settings_reset(void);
bool settings_has(const volatile uint32_t* register_);
bool settings_write_sizes(void);  // and the others that must come before the start
bool settings_write_rest(void);
bool command_set(char** words);
bool command_policy(char** words);

// core.c

typedef enum { NVM_KEEP, NVM_KEEP_IF_VALID, NVM_FORMAT, NVM_FORMAT_ALOUD } nvm_use_t;

void core_reset(bool spi);
void core_hold(void);  // a reset that leaves the tiers open at BOARD_DRAM, until the next one
bool core_size(void);  // waits for the sizes that follow from the registers
bool core_start(nvm_use_t use);
bool core_restart(nvm_use_t use);  // all of the above, with the settings
bool core_erase(void);             // a restart that overwrites the whole part
bool core_healthy(void);
bool core_on_spi(void);
bool core_query(uint32_t page);  // fills the query registers
bool core_swap(uint32_t a, uint32_t b);
bool core_moves(uint32_t region, uint64_t* moves);
bool core_end_epoch(void);
void pause_for(uint32_t cycles);
bool command_stats(char** words);
bool command_wear(char** words);

// seed.c

void seed_gather(void);  // once the DRAM works
void seed_write(void);   // this board's own and new each time, unless `seed` has been set

// generators.c

typedef struct {
    uint32_t tenant, page, bytes, salt;
} area_t;  // `page` is a tandem_page_t, and `bytes` a power of two from 64

void traffic_start(area_t area, uint32_t control, uint32_t access, uint32_t requests);
void traffic_stop(uint32_t tenant);
bool traffic_wait(uint32_t tenant);  // until it is idle
uint32_t traffic_errors(uint32_t tenant);
bool traffic_fill(area_t area);
bool traffic_read(area_t area);   // leaves the verdict in traffic_errors
bool traffic_check(area_t area);  // fails on a wrong word too

// measure.c

void measure_prepare(void);
void measure_begin(void);
void measure_end(void);
void measure_report(const uint32_t* errors);  // of each generator; null if the CPU was the tenant

// bench.c

bool bench_arrange(uint32_t pages, uint32_t persistent_pages);
bool bench_scatter(uint32_t pages);
void bench_go(void);
bool bench_deadline(void);  // true if it ended the run, and not the warm-up
bool command_bench(char** words);

// guest.c

typedef enum { GUEST_NONE, GUEST_PROGRAM, GUEST_POLICIES } guest_t;

bool guest_has_policies(void);
void guest_run_policies(void);
_Noreturn void guest_leave(void);
void guest_put(char character);
void guest_show_output(void);
bool command_run(char** words);

// selftest.c and dram.c

bool command_selftest(char** words);
bool selftest_dram(void);
void dram_initialise(void);  // only the ROM has it
