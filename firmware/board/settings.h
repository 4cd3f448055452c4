// The console's options, and the registers that the user has set.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "memory_map.h"

typedef struct {
    uint32_t pattern, bytes, access, writes, gap, persistent, requests;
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
