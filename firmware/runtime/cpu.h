// The CPU's registers and interrupts, and the switch between stacks.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t ra, sp, saved[12];
} context_t;

void runtime_switch(context_t* from, const context_t* to);  // in start.S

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

// VexRiscv's own registers for its external lines.
static inline void enable_lines(uint32_t lines) { CSR_WRITE(0xBC0, lines); }
static inline uint32_t pending_lines(void) { return CSR_READ(0xFC0); }
