// The difference between two readings of Tandem's counters, for a person or for `tandem board`.
#include "measure.h"

#include "driver.h"
#include "generators.h"
#include "settings.h"
#include "soc.h"
#include "terminal.h"
#include "traffic.h"

#define TENANTS (BOARD_GENERATORS + 1)

enum { CYCLES, DRAM_READS, DRAM_WRITES, NVM_READS, NVM_WRITES, SWAPS, CELL_WRITES, TOTALS };
enum { REQUESTS, READS, WRITES, MONITORS };

// A run is shorter than 2^32 cycles, so the low halves do.
typedef struct {
    uint32_t totals[TOTALS];
    uint32_t monitors[TENANTS][MONITORS];
} counts_t;

static counts_t first, last;
static uint32_t work_cycles[TENANTS];  // 0: it worked to the end
IN_DRAM static uint32_t histograms[TENANTS][TANDEM_LATENCY_BINS];

static void read_counts(counts_t* counts) {
    WRITE(command, TANDEM__COMMAND__SNAPSHOT_bm);
    for (uint32_t n = 0; n < BOARD_GENERATORS; ++n) {
        counts->monitors[n][REQUESTS] = TRAFFIC(n)[TRAFFIC_DONE];
    }
    for (uint32_t n = 0; n < TENANTS; ++n) {
        counts->monitors[n][READS] = TENANT(n, dram_reads) + TENANT(n, nvm_reads);
        counts->monitors[n][WRITES] = TENANT(n, dram_writes) + TENANT(n, nvm_writes);
    }
    counts->totals[CYCLES] = READ(counters.cycles.low);
    counts->totals[DRAM_READS] = READ(counters.dram_reads.low);
    counts->totals[DRAM_WRITES] = READ(counters.dram_writes.low);
    counts->totals[NVM_READS] = READ(counters.nvm_reads.low);
    counts->totals[NVM_WRITES] = READ(counters.nvm_writes.low);
    counts->totals[SWAPS] = READ(counters.swaps.low);
    counts->totals[CELL_WRITES] = READ(counters.cell_writes.low);
}

static void read_histograms(bool subtract) {
    for (uint32_t n = 0; n < TENANTS; ++n) {
        const volatile uint32_t* bins = OF_TENANT(n, latency[0]);
        for (uint32_t bin = 0; bin < TANDEM_LATENCY_BINS; ++bin) {
            histograms[n][bin] = bins[bin] - (subtract ? histograms[n][bin] : 0);
        }
    }
}

void measure_prepare(void) { read_histograms(false); }

void measure_begin(void) {
    read_counts(&first);
    for (uint32_t n = 0; n < TENANTS; ++n) work_cycles[n] = 0;
}

uint32_t measure_requests(uint32_t generator) {
    return TRAFFIC(generator)[TRAFFIC_DONE] - first.monitors[generator][REQUESTS];
}

void measure_stop_after(uint32_t generator, uint32_t requests) {
    TRAFFIC(generator)[TRAFFIC_COUNT] = first.monitors[generator][REQUESTS] + requests;
}

void measure_finished(uint32_t generator, uint32_t cycles) {
    if (!work_cycles[generator]) work_cycles[generator] = cycles;
}

void measure_end(void) {
    read_counts(&last);
    for (uint32_t n = 0; n < BOARD_GENERATORS; ++n) traffic_stop(n);
    read_histograms(true);
}

static unsigned long total(int which) { return last.totals[which] - first.totals[which]; }

static unsigned long monitor(uint32_t tenant, int which) {
    return last.monitors[tenant][which] - first.monitors[tenant][which];
}

static unsigned long percentile(const uint32_t* bins, uint32_t percent) {
    uint64_t all = 0, below = 0;
    uint32_t bin = 0;
    for (uint32_t n = 0; n < TANDEM_LATENCY_BINS; ++n) all += bins[n];
    while ((below += bins[bin]) * 100 < all * percent) ++bin;
    return driver_bin_cycles(bin);
}

static void report_tenant(uint32_t n, unsigned long errors) {
    const unsigned long reads = monitor(n, READS), writes = monitor(n, WRITES);
    const unsigned long cycles = work_cycles[n] ? work_cycles[n] : total(CYCLES);
    if (!options.raw) {
        const double seconds = (double)cycles / SUPERVISOR->hertz;
        say("tenant %lu: %.1f MB/s, read p50 %lu and p99 %lu cycles, %lu errors\n",
            (unsigned long)n, ((double)reads + writes) * 64 / 1e6 / seconds,
            percentile(histograms[n], 50), percentile(histograms[n], 99), errors);
        return;
    }
    if (work_cycles[n]) say("work_cycles.%lu %lu\n", (unsigned long)n, cycles);
    say("tenant %lu %lu %lu %lu %lu", (unsigned long)n, monitor(n, REQUESTS), reads, writes,
        errors);
    for (uint32_t bin = 0; bin < TANDEM_LATENCY_BINS; ++bin) {
        if (histograms[n][bin]) {
            say(" %lu:%lu", (unsigned long)bin, (unsigned long)histograms[n][bin]);
        }
    }
    say("\n");
}

void measure_report(const uint32_t* errors) {
    static const char* const names[TOTALS] = {
        "cycles", "dram_reads", "dram_writes", "nvm_reads", "nvm_writes", "swaps", "cell_writes"};
    for (int which = 0; which < TOTALS; ++which) say("%s %lu\n", names[which], total(which));
    if (!errors) report_tenant(CPU_TENANT, 0);
    for (uint32_t n = 0; errors && n < BOARD_GENERATORS; ++n) {
        if (options.workloads[n].pattern != PATTERN_OFF) report_tenant(n, errors[n]);
    }
}
