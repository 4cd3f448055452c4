// What the runtime's files and the driver share. Policies see only tandem.h.
#pragma once

#include "tandem.h"

enum { ROLE_PLACEMENT, ROLE_SHARING, ROLES };

// The loader sets these in the image.
typedef struct {
    double cycles_per_second;
    double endurance;
    uint32_t watchdog_cycles;
    uint32_t polling;
} runtime_config_t;

extern runtime_config_t runtime_config;

// start.S

typedef struct {
    uint32_t ra, sp, saved[12];
} context_t;

void runtime_switch(context_t* from, const context_t* to);

// tasks.c

_Noreturn void runtime_main(void);
uint32_t runtime_role(void);     // of the running policy
const char* runtime_hook(void);  // null if none is running
bool runtime_starting(void);

// A call of the API begins with this, so the sharing policy can go ahead of a long placement hook
// without ever breaking into a sequence of register accesses.
void runtime_give_way(void);

void runtime_interrupted(void);  // by the controller
void runtime_request_stop(void);
bool runtime_overdue(void);  // the running hook has used up the watchdog's patience
void runtime_excuse(void);   // starts that patience anew

bool runtime_epoch_has_passed(void);  // the one that the running epoch hook was called for
bool runtime_claim_events(void);
void runtime_skip_epoch(void);  // ends it, and tells no policy

// Counts it, and returns it.
tandem_status_t runtime_refuse(tandem_status_t status);

// faults.c

void runtime_trap(uint32_t sp, uint32_t ra);

// console.c

void console_begin(const char* kind);  // a record: its kind, the role and the time
void console_word(const char* word);
void console_number(uint64_t value);
void console_end(void);
void console_cut(void);  // marks a record that a fault has broken off
void console_report_refusals(void);

// The CPU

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
