// The command `bench`: an experiment like those of `tandem run`, with the generators as its cores.
#include "board.h"
#include "runtime.h"
#include "traffic.h"

#define DEFAULT_CYCLES 1000000u
#define SHORTEST 10000u  // cycles; a deadline must not pass while it is being set
#define SPARE_PAGES 64u  // of NVM that no workload owns, for tandem_calibrate

uint32_t platform_scattered_pages;

static area_t areas[BOARD_GENERATORS];
static uint32_t run_cycles, epoch_length, policy;
static volatile bool warming, ended;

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
bool bench_arrange(uint32_t pages, uint32_t persistent_pages) {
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
bool bench_scatter(uint32_t pages) {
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

static void set_deadline(uint32_t cycles) {
    SUPERVISOR->deadline = SUPERVISOR->now + cycles;
    SUPERVISOR->pending = PLATFORM_IRQ_STOP;
}

void bench_go(void) {
    measure_prepare();
    WRITE(epoch.length, epoch_length);
    for (uint32_t n = 0; n < BOARD_GENERATORS; ++n) {
        const workload_t* load = &options.workloads[n];
        if (load->pattern == PATTERN_OFF) continue;
        const uint32_t control = TRAFFIC_CHECK | TRAFFIC_STROBES | TRAFFIC_WRITES(load->writes) |
                                 TRAFFIC_GAP(load->gap) |
                                 (load->pattern == PATTERN_ZIPF ? TRAFFIC_SKEWED : 0) |
                                 (load->pattern == PATTERN_STREAM ? TRAFFIC_SEQUENTIAL : 0);
        traffic_start(areas[n], control, load->access, 0);
    }
    measure_begin();
    warming = options.warmup != 0;
    set_deadline(warming ? options.warmup : run_cycles);
}

bool bench_deadline(void) {
    if (warming && !terminal_cancelled()) {
        warming = false;
        measure_prepare();
        measure_begin();
        set_deadline(run_cycles);
        return false;
    }
    if (!ended) measure_end();
    return ended = true;
}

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
    if (!bench_arrange(pages[0], pages[1])) return false;
    for (uint32_t n = 0; n < BOARD_GENERATORS; ++n) {
        if (options.workloads[n].pattern != PATTERN_OFF && !traffic_fill(areas[n])) return false;
    }
    return bench_scatter(pages[0]);
}

// Every word is read once more, now without limits.
static bool count_errors(uint32_t* errors) {
    for (uint32_t n = 0; n <= TANDEM_SWAP_UNIT; ++n) TENANT(n, control) = TENANT(n, pause) = 0;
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
    run_cycles = DEFAULT_CYCLES;
    if (words[0] && !parse_number(words[0], &run_cycles)) return false;
    if (run_cycles < SHORTEST || (options.warmup && options.warmup < SHORTEST)) {
        return fail("a run and a warm-up take at least %u cycles", SHORTEST);
    }
    if (!prepare()) return false;
    epoch_length = READ(epoch.length);
    WRITE(epoch.length, 0);
    warming = ended = false;
    set_deadline(0);  // as far away as can be

    if (guest_has_policies()) {
        guest_run_policies();
    } else {
        if (!core_end_epoch()) return false;
        bench_go();
    }
    while (!ended) {  // also when a policy has failed
        if (SUPERVISOR->pending & PLATFORM_IRQ_STOP || terminal_cancelled()) bench_deadline();
    }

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
