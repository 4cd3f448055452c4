// Memory that a policy sizes at its start.
#include "console.h"
#include "faults.h"
#include "platform.h"
#include "tasks.h"

#define ALIGNMENT 32u  // a line of the CPU's cache
#define STEP 16384u    // the platform may have to clear it, well within the watchdog's patience

void* tandem_allocate(size_t count, size_t item_bytes) {
    static uint32_t used;
    const platform_area_t heap = platform_heap();
    const uint32_t room = (uint32_t)(heap.beyond - heap.lowest), first = used;
    if (!runtime_starting()) runtime_stop("late", CALL_SITE, 0, 0);
    if (item_bytes && count > (room - used) / item_bytes)
        runtime_stop("memory", CALL_SITE, 0, room);

    const uint32_t end = (first + (uint32_t)(count * item_bytes) + ALIGNMENT - 1) & -ALIGNMENT;
    while (used < end) {
        const uint32_t bytes = end - used < STEP ? end - used : STEP;
        platform_provide(used, bytes);
        used += bytes;
        runtime_excuse();
    }
    console_begin("allocated", runtime_role(), tandem_now());
    console_number(used);
    console_end();
    return (void*)(heap.lowest + first);
}
