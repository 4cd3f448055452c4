// The traffic generators. Unlike the CPU's own accesses, theirs cannot hang the console.
#include "generators.h"

#include "driver.h"
#include "soc.h"
#include "terminal.h"
#include "traffic.h"

#define PATIENCE (1u << 20)  // cycles without an answer

void traffic_start(area_t area, uint32_t control, uint32_t access, uint32_t requests) {
    volatile uint32_t* generator = TRAFFIC(area.tenant);
    const uint32_t word_bits = FIELD(READ(features), FEATURES__WORD_BITS);
    const uint32_t page = area.page & ~TANDEM_PERSISTENT;
    control |= TRAFFIC_LENGTH((uint32_t)__builtin_ctz(access) - word_bits);
    generator[TRAFFIC_CONTROL] = control;
    generator[TRAFFIC_REGION] = (area.page & TANDEM_PERSISTENT) | page * (PAGE_BYTES / 512);
    generator[TRAFFIC_SPAN] = area.bytes - 1;
    generator[TRAFFIC_SALT] = area.salt;
    generator[TRAFFIC_COUNT] = requests;
    generator[TRAFFIC_CONTROL] = control | TRAFFIC_RUN;
}

void traffic_stop(uint32_t tenant) { TRAFFIC(tenant)[TRAFFIC_CONTROL] &= ~TRAFFIC_RUN; }
uint32_t traffic_errors(uint32_t tenant) { return TRAFFIC(tenant)[TRAFFIC_ERRORS]; }

bool traffic_wait(uint32_t tenant) {
    const volatile uint32_t* generator = TRAFFIC(tenant);
    for (uint32_t done = 0, since = SUPERVISOR->now; generator[TRAFFIC_BUSY];) {
        if (generator[TRAFFIC_DONE] != done) {
            done = generator[TRAFFIC_DONE];
            since = SUPERVISOR->now;
        }
        if (terminal_cancelled()) return fail("interrupted");
        if (SUPERVISOR->now - since > PATIENCE) return fail("a request gets no answer");
    }
    return true;
}
