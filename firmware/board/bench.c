// The command `bench`: an experiment like those of `tandem run`, with the generators as its cores.
#include "bench.h"

#include "areas.h"
#include "arrange.h"
#include "core.h"
#include "driver.h"
#include "generators.h"
#include "guest.h"
#include "measure.h"
#include "settings.h"
#include "soc.h"
#include "terminal.h"
#include "timed.h"

#define DEFAULT_CYCLES 1000000u
#define SHORTEST 10000u  // cycles; taking the counts needs some hundreds

static area_t areas[BOARD_GENERATORS];

static bool prepare(void) {
    uint32_t pages[2] = {0, 0};  // by window
    for (uint32_t n = 0; n < BOARD_GENERATORS; ++n) {
        const workload_t* load = &options.workloads[n];
        const uint32_t bytes = load->pattern == PATTERN_HAMMER ? load->access : load->bytes;
        const uint32_t window = load->persistent ? TANDEM_PERSISTENT : 0;
        const uint32_t salt = (options.seed * BOARD_GENERATORS + n + 1) * 0x9E3779B9u;
        areas[n] = (area_t){n, window | pages[load->persistent], bytes, salt};
        if (load->pattern != PATTERN_OFF) {
            pages[load->persistent] += (bytes + PAGE_BYTES - 1) / PAGE_BYTES;
        }
    }
    if (!arrange_tiers(pages[0], pages[1])) return false;
    for (uint32_t n = 0; n < BOARD_GENERATORS; ++n) {
        if (options.workloads[n].pattern != PATTERN_OFF && !traffic_fill(areas[n])) return false;
    }
    return arrange_pages(pages[0]);
}

// Every word is read once more, now without limits.
static bool count_errors(uint32_t* errors) {
    for (uint32_t n = 0; n <= TANDEM_SWAP_UNIT; ++n) {
        SET_TENANT(n, control, 0);
        SET_TENANT(n, pause, 0);
    }
    for (uint32_t n = 0; n < BOARD_GENERATORS; ++n) {
        if (options.workloads[n].pattern == PATTERN_OFF) continue;
        if (!traffic_wait(n)) return false;
        errors[n] = traffic_errors(n);
        if (!traffic_read(areas[n])) return false;
        errors[n] += traffic_errors(n);
    }
    return settings_write_rest();
}

bool command_bench(char** words) {
    uint32_t run_cycles = DEFAULT_CYCLES;
    if (words[0] && !parse_number(words[0], &run_cycles)) return false;
    if (run_cycles < SHORTEST || (options.warmup && options.warmup < SHORTEST)) {
        return fail("a run and a warm-up take at least %u cycles", SHORTEST);
    }
    if (!prepare()) return false;
    timed_prepare(areas, run_cycles);
    if (guest_has_policies()) {
        guest_run_policies();
    } else if (!core_end_epoch()) {
        return false;
    }
    timed_begin();  // the policies' runtime has done that, unless a start hook failed
    timed_wait();

    uint32_t errors[BOARD_GENERATORS] = {0};
    if (terminal_cancelled()) return fail("interrupted");
    if (!count_errors(errors)) return false;
    measure_report(errors);
    guest_show_output();
    for (uint32_t n = 0; n < BOARD_GENERATORS; ++n) {
        if (errors[n]) return fail("the generators read wrong data");
    }
    return true;
}
