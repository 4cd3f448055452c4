// The timed part of `bench`: the generators' warm-up and their run, each until a deadline.
#include "timed.h"

#include "driver.h"
#include "generators.h"
#include "measure.h"
#include "platform.h"
#include "settings.h"
#include "soc.h"
#include "terminal.h"
#include "traffic.h"

static const area_t* areas;
static uint32_t run_cycles, epoch_length;
static volatile bool begun, warming, ended;

static void set_deadline(uint32_t cycles) {
    SUPERVISOR->deadline = SUPERVISOR->now + cycles;
    SUPERVISOR->pending = PLATFORM_IRQ_STOP;
}

void timed_prepare(const area_t* of_generators, uint32_t cycles) {
    areas = of_generators;
    run_cycles = cycles;
    epoch_length = READ(epoch.length);
    WRITE(epoch.length, 0);
    begun = warming = ended = false;
    set_deadline(0);  // as far away as can be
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
    measure_begin();
    warming = options.warmup != 0;
    set_deadline(warming ? options.warmup : run_cycles);
}

void timed_deadline(void) {
    if (warming && !terminal_cancelled()) {
        warming = false;
        measure_prepare();
        measure_begin();
        set_deadline(run_cycles);
        return;
    }
    if (!ended) measure_end();
    ended = true;
}

void timed_wait(void) {
    while (!ended) {
        if (SUPERVISOR->pending & PLATFORM_IRQ_STOP || terminal_cancelled()) timed_deadline();
    }
}
