// What the policies' runtime needs of the bring-up SoC.
#include "platform.h"

#include "cpu.h"
#include "guest.h"
#include "soc.h"
#include "timed.h"

const uint32_t platform_traffic_tenant = 0;

void platform_put(char character) { guest_put(character); }

void platform_wait(void) {
    while (!pending_lines()) {
    }
}

void platform_enter(platform_state_t state) {
    if (state == PLATFORM_STOPPED) guest_leave();
    timed_begin();
}

void platform_bad_access(uint32_t* address, uint32_t* pc) {
    (void)pc;
    *address = SUPERVISOR->bad_address;
}

platform_area_t platform_stack(uint32_t task) {
    const uint32_t lowest = BOARD_STACKS + task * BOARD_STACK_SPACING;
    return (platform_area_t){lowest, lowest + BOARD_STACK_BYTES};
}

extern char guest_heap[];

platform_area_t platform_heap(void) {
    return (platform_area_t){(uintptr_t)guest_heap, BOARD_VARIABLES + BOARD_PART_BYTES};
}

void platform_provide(uint32_t offset, uint32_t bytes) {
    uint32_t* word = (uint32_t*)(platform_heap().lowest + offset);
    for (; bytes != 0; bytes -= 4) *word++ = 0;
}
