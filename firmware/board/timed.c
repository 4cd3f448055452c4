// The timed part of `bench`: the generators' warm-up and their run. Each ends when its time is up,
// and the run also when every generator has made the requests that it was given.
#include "timed.h"

#include "driver.h"
#include "generators.h"
#include "measure.h"
#include "platform.h"
#include "settings.h"
#include "soc.h"
#include "terminal.h"
#include "traffic.h"

#define SHORTEST_WAIT 2048u  // cycles; a deadline must not pass while it is being set

static const area_t* areas;
static uint32_t run_cycles, epoch_length, began;
static volatile bool begun, warming, ended;

static void set_deadline(uint32_t cycles) {
    SUPERVISOR->pending = PLATFORM_IRQ_STOP;
    SUPERVISOR->deadline = SUPERVISOR->now + cycles;
}

void timed_prepare(const area_t* of_generators, uint32_t cycles) {
    areas = of_generators;
    run_cycles = cycles;
    epoch_length = READ(epoch.length);
    WRITE(epoch.length, 0);
    begun = warming = ended = false;
    set_deadline(0);  // as far away as can be
}

static void begin_phase(bool warm_up) {
    warming = warm_up;
    began = SUPERVISOR->now;
    measure_begin();
    for (uint32_t n = 0; n < BOARD_GENERATORS && !warming; ++n) {
        if (options.workloads[n].requests) measure_stop_after(n, options.workloads[n].requests);
    }
    set_deadline(SHORTEST_WAIT);
}

void timed_begin(void) {
    if (begun) return;
    begun = true;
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
    begin_phase(options.warmup != 0);
}

// The cycles until the next look; 0 if the phase is over. Each look takes the CPU from the
// policies, so it comes after a quarter of the time that a generator seems to need.
static uint32_t until_next_look(void) {
    const uint32_t passed = SUPERVISOR->now - began;
    const uint32_t length = warming ? options.warmup : run_cycles;
    if (passed >= length) return 0;
    uint32_t wait = length - passed;
    bool working = warming;
    for (uint32_t n = 0; n < BOARD_GENERATORS && !warming; ++n) {
        const workload_t* load = &options.workloads[n];
        const uint32_t done = measure_requests(n);
        if (load->pattern == PATTERN_OFF) continue;
        if (load->requests && done >= load->requests) {
            measure_finished(n, passed);
            continue;
        }
        working = true;
        const uint64_t quarter = (uint64_t)(load->requests - done) * (passed / 4) / (done + 1);
        if (load->requests && quarter < wait) wait = (uint32_t)quarter;
    }
    return !working ? 0 : wait < SHORTEST_WAIT ? SHORTEST_WAIT : wait;
}

bool timed_look(void) {
    if (ended) return true;
    const bool cancelled = terminal_cancelled();
    const uint32_t wait = cancelled ? 0 : until_next_look();
    if (wait) {
        set_deadline(wait);
    } else if (warming && !cancelled) {
        measure_prepare();
        begin_phase(false);
    } else {
        measure_end();
        ended = true;
    }
    return ended;
}

void timed_wait(void) {
    while (!timed_look()) {
    }
}
