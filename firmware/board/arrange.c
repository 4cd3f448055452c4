// Starts Tandem with the sizes and the random placement of an experiment.
#include "arrange.h"

#include "core.h"
#include "driver.h"
#include "platform.h"
#include "settings.h"
#include "soc.h"
#include "terminal.h"

#define SPARE_PAGES 64u  // of NVM that no workload owns, for tandem_calibrate

uint32_t platform_scattered_pages;

static uint32_t policy;

// Raises a size until it yields enough frames. Each page more yields one frame more at most.
static bool grow(volatile uint32_t* size, const volatile uint32_t* frames, uint32_t wanted,
                 uint32_t most, const char* tier) {
    for (uint32_t pages = wanted + 1; pages <= most;) {
        *size = pages;
        if (!core_size()) return false;
        const uint32_t found = *frames < pages ? *frames : 0;  // the table may not fit yet
        if (found >= wanted) return true;
        pages += wanted - found < 1 + wanted / 64 ? wanted - found : 1 + wanted / 64;
    }
    return fail("this board's %s has fewer than the %lu pages needed", tier, (unsigned long)wanted);
}

// The DRAM is cut down to the workloads' share. The NVM keeps its format and its persistent window,
// except that an experiment of `tandem board` gets a new emulated one, of its own size.
bool arrange_tiers(uint32_t pages, uint32_t persistent_pages) {
    const uint32_t share = options.dram_bytes / PAGE_BYTES, in_dram = share < pages ? share : pages;
    if (options.spi && persistent_pages) return fail("that would overwrite the SPI part's data");
    const bool new_nvm = options.raw && !options.spi;
    core_reset(options.spi);
    const uint32_t most_dram = READ(size.dram), most_nvm = READ(size.nvm);
    if (!settings_write_sizes()) return false;
    if (new_nvm && !settings_has(&REGISTER(size.persistent))) {
        WRITE(size.persistent, persistent_pages);
    }
    if (new_nvm && !settings_has(&REGISTER(size.nvm))) {
        const uint32_t wanted = pages + SPARE_PAGES + READ(size.persistent);
        if (!grow(&REGISTER(size.nvm), &REGISTER(size.nvm_frames),
                  wanted < most_nvm / 2 ? wanted : wanted - in_dram, most_nvm, "NVM")) {
            return false;
        }
    }
    if (!grow(&REGISTER(size.dram), &REGISTER(size.dram_frames), in_dram, most_dram, "DRAM")) {
        return false;
    }

    // Nothing is swapped or limited until the pages are in place.
    policy = READ(policy);
    WRITE(policy, 0);
    if (new_nvm) say("Formatting the emulated NVM.\n");
    const nvm_use_t kept = options.spi ? NVM_KEEP : NVM_KEEP_IF_VALID;
    if (!core_start(new_nvm ? NVM_FORMAT : kept)) return false;
    if (READ(size.volatile_window) < pages || READ(size.persistent) < persistent_pages) {
        return fail("the windows are too small for this; see stats, and set size.persistent");
    }
    return true;
}

// Gives every choice of the pages in DRAM the same chance, as a shuffle of their frames would.
bool arrange_pages(uint32_t pages) {
    uint32_t noise = options.seed;
    for (uint32_t page = READ(size.dram_frames); page < pages; ++page) {
        noise = noise * 1664525 + 1013904223;
        const uint32_t other = (uint32_t)((uint64_t)noise * (page + 1) >> 32);
        if (!core_query(other)) return false;
        if (!FIELD(READ(query.frame), QUERY__FRAME__NVM) && !core_swap(page, other)) return false;
    }
    platform_scattered_pages = pages;

    // Two epochs make the pages forget what was done to them.
    if (!core_end_epoch() || !core_end_epoch()) return false;
    WRITE(policy, policy);
    return settings_write_rest();
}
