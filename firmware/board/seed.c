// The seed from which a format takes the wear leveler's keys.
#include "seed.h"

#include "settings.h"
#include "soc.h"

#define SAMPLES 256u
#define STRIDE_BYTES 4092u  // each in another row and another column

static uint64_t noise;

static void stir(uint32_t word) {
    noise = (noise ^ word) * 0x9E3779B97F4A7C15u;
    noise ^= noise >> 32;
}

// DRAM cells power up with values that are particular to the chip, and the log starts unwritten.
void seed_gather(void) {
    for (uint32_t n = 0; n < SAMPLES; ++n) stir(*WORDS(BOARD_LOG + n * STRIDE_BYTES));
}

// The cycle at which a command was typed differs too.
void seed_write(void) {
    stir(SUPERVISOR->now);
    CONTROL->seed_high = options.seed_given ? options.seed * 0x9E3779B9u : (uint32_t)(noise >> 32);
    CONTROL->seed_low = options.seed_given ? options.seed * 0x85EBCA6Bu + 1 : (uint32_t)noise;
}
