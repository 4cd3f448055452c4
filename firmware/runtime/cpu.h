// The CPU's registers and interrupts, and the switch between stacks.
#pragma once

#include <stdint.h>

#include "tandem.h"

// A task begins with only the first two.
typedef struct {
    uintptr_t ra, sp, saved[12];
} context_t;

void runtime_switch(context_t* from, context_t* to);  // in start.S

#if TANDEM_IDEAL_CPU

// These and the switch are in ideal/cpu.c.
void interrupts_on(void);
void interrupts_off(void);
void enable_lines(uint32_t lines);

#else

#define MCAUSE_INTERRUPT 0x80000000u

#define CSR_READ(name)                                      \
    __extension__({                                         \
        uint32_t value_;                                    \
        __asm__ volatile("csrr %0, " #name : "=r"(value_)); \
        value_;                                             \
    })
#define CSR_WRITE(name, value) __asm__ volatile("csrw " #name ", %0" ::"r"(value) : "memory")

static inline void interrupts_on(void) { __asm__ volatile("csrsi mstatus, 8" ::: "memory"); }
static inline void interrupts_off(void) { __asm__ volatile("csrci mstatus, 8" ::: "memory"); }

// VexRiscv has registers of its own for its external lines.
static inline uint32_t pending_lines(void) { return CSR_READ(0xFC0); }
static inline void enable_lines(uint32_t lines) {
    CSR_WRITE(0xBC0, lines);
    CSR_WRITE(mie, 1u << 11);
}

#endif
