// The self-test's first stage: the DRAM itself, past Tandem, which is held.
#include "selftest_dram.h"

#include "core.h"
#include "driver.h"
#include "soc.h"
#include "terminal.h"

#define BLOCK_WORDS 512u

static bool holds(const volatile uint32_t* word, uint32_t expected) {
    const uint32_t found = *word;
    if (found == expected) return true;
    return fail("0x%08lx holds 0x%08lx, not 0x%08lx", (unsigned long)word, (unsigned long)found,
                (unsigned long)expected);
}

static uint32_t noise(uint32_t n) { return (n + 1) * 0x9E3779B9u; }

static bool data_lines(volatile uint32_t* words) {
    for (uint32_t flip = 0; flip < 2; ++flip) {
        for (uint32_t n = 0; n < BLOCK_WORDS; ++n) words[n] = noise(n) ^ -flip;
        forget_data();
        for (uint32_t n = 0; n < BLOCK_WORDS; ++n) {
            if (!holds(&words[n], noise(n) ^ -flip)) return false;
        }
    }
    return true;
}

static bool byte_masks(volatile uint32_t* words) {
    for (uint32_t n = 0; n < 16; ++n) {
        words[n / 4] = 0;
        ((volatile uint8_t*)words)[n] = 0xFF;
        forget_data();
        if (!holds(&words[n / 4], 0xFFu << 8 * (n % 4))) return false;
    }
    return true;
}

// The last word of the DRAM, and those that differ from it in one bit of the address.
static bool address_lines(uint32_t first, uint32_t top) {
    for (int checking = 0; checking < 2; ++checking) {
        forget_data();
        for (uint32_t bit = 1; top >> bit != 0; ++bit) {
            const uint32_t offset = bit == 1 ? top : top ^ 1u << bit;
            if (offset < first) continue;
            if (!checking) *WORDS(BOARD_DRAM + offset) = noise(bit);
            if (checking && !holds(WORDS(BOARD_DRAM + offset), noise(bit))) return false;
        }
    }
    return true;
}

bool selftest_dram(void) {
    core_hold();
    const uint32_t tier = SUPERVISOR->tier_offset;
    const uint32_t end = tier + (READ(size.dram) + READ(size.nvm)) * PAGE_BYTES;
    volatile uint32_t* words = WORDS(BOARD_DRAM + tier);
    return data_lines(words) && byte_masks(words) && address_lines(BOARD_FIRMWARE_BYTES, end - 4);
}
