// Fills an area with a generator's pattern, or reads that back.
#include "areas.h"

#include "core.h"
#include "generators.h"
#include "tandem.h"
#include "terminal.h"
#include "traffic.h"

#define LONGEST_ACCESS 256u

static bool pass(area_t area, uint32_t control) {
    const uint32_t access = area.bytes < LONGEST_ACCESS ? area.bytes : LONGEST_ACCESS;
    traffic_start(area, control | TRAFFIC_SEQUENTIAL, access, area.bytes / access);
    return traffic_wait(area.tenant) && core_healthy();
}

static bool flawless(area_t area, const char* what) {
    if (!traffic_errors(area.tenant)) return true;
    return fail("%s from %s page %lu on", what,
                area.page & TANDEM_PERSISTENT ? "persistent" : "volatile",
                (unsigned long)(area.page & ~TANDEM_PERSISTENT));
}

bool traffic_fill(area_t area) {
    return pass(area, TRAFFIC_STROBES | TRAFFIC_WRITES(256)) && flawless(area, "refused writes");
}

bool traffic_read(area_t area) { return pass(area, TRAFFIC_CHECK); }
bool traffic_check(area_t area) { return traffic_read(area) && flawless(area, "wrong data"); }
