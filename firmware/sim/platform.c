// The platform of `tandem run`. sim/bench/policy_cpu.hpp is its other side.
#include "platform.h"

#include "memory_map.h"

extern volatile uint32_t platform_control[];

const uint32_t platform_traffic_tenant = 0;
uint32_t platform_scattered_pages;

void platform_put(char character) { platform_control[SIM_CONSOLE] = (uint8_t)character; }

void platform_wait(void) { (void)platform_control[SIM_WAIT]; }

void platform_enter(platform_state_t state) {
    platform_control[SIM_STATE] = state;
    (void)platform_control[SIM_STATE];  // a store alone would not wait
}

void platform_bad_access(uint32_t* address, uint32_t* pc) {
    *address = platform_control[SIM_BAD_ADDRESS];
    *pc = platform_control[SIM_BAD_PC];
}

platform_stack_t platform_stack(uint32_t task) {
    const uint32_t lowest = SIM_STACKS + task * SIM_STACK_SPACING;
    return (platform_stack_t){lowest, lowest + SIM_STACK_BYTES};
}
