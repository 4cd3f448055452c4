// What the simulator does for the ideal CPU, whose code it runs as its own.
#pragma once

#include <stdint.h>

typedef enum {
    IDEAL_NO_FAULT,
    IDEAL_ACCESS,
    IDEAL_ILLEGAL,
    IDEAL_DIVISION,
    IDEAL_LOOP
} ideal_fault_t;

typedef struct {
    // Registers, at the addresses of sim/memory_map.h. Simulated time passes only in these two.
    uint32_t (*read)(uint32_t address);
    void (*write)(uint32_t address, uint32_t value);

    // Goes on with the task that was left as `to`, or with `entry` begins it on the stack there.
    void (*switch_tasks)(const void* from, const void* to, uintptr_t entry, uintptr_t stack_end);

    uint32_t lines;  // the interrupts

    // After a fault the CPU starts again, on a fresh stack, with these.
    ideal_fault_t fault;
    uintptr_t pc, sp, address;
} ideal_host_t;

typedef void ideal_entry_t(const volatile ideal_host_t* host);  // at SIM_CODE
