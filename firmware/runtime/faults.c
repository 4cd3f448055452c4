// Traps. A policy that faults may have damaged anything in the CPU's memory, so both policies are
// stopped, and the controller is left as the firmware found it.
#include "faults.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "console.h"
#include "cpu.h"
#include "driver.h"
#include "platform.h"
#include "tasks.h"

static _Noreturn void stop(const char* kind, uint32_t pc, uint32_t ra, uint32_t detail) {
    interrupts_off();
    driver_restore();
    console_cut();
    console_begin("fault", runtime_role(), tandem_now());
    console_word(runtime_hook() ? runtime_hook() : "-");
    console_word(kind);
    console_number(pc);
    console_number(ra);
    console_number(detail);
    console_end();
    console_report_refusals(runtime_role(), tandem_now());
    for (;;) platform_enter(PLATFORM_STOPPED);
}

void runtime_trap(uint32_t sp, uint32_t ra) { runtime_handle(sp, ra, pending_lines()); }

void runtime_handle(uint32_t sp, uint32_t ra, uint32_t lines) {
    const uint32_t cause = CSR_READ(mcause);
    uint32_t pc = CSR_READ(mepc);

    // This comes first, because what a bad access returned may have caused the exception.
    if (lines & PLATFORM_IRQ_BAD_ACCESS) {
        uint32_t address;
        platform_bad_access(&address, &pc);
        const platform_stack_t stack = platform_stack(runtime_role());
        const uint32_t below = stack.lowest - address, reach = stack.lowest - sp;
        const bool overflow =
            address < stack.lowest && (below <= 256 || (sp < stack.lowest && below <= reach + 256));
        if (runtime_hook() && overflow) stop("stack", pc, ra, stack.beyond - stack.lowest);
        stop("access", pc, ra, address);
    }
    if (!(cause & MCAUSE_INTERRUPT)) stop("trap", pc, ra, cause);

    if (lines & PLATFORM_IRQ_STOP) {
        enable_lines(PLATFORM_IRQ_TANDEM | PLATFORM_IRQ_BAD_ACCESS);
        runtime_request_stop();
    }
    if (lines & PLATFORM_IRQ_TANDEM) {
        runtime_interrupted();
        if (runtime_overdue()) stop("loop", pc, ra, runtime_config.watchdog_cycles);
    }
}

#define CALLER ((uint32_t)__builtin_return_address(0))

void abort(void) { stop("abort", CALLER - 4, 0, 0); }

void __assert_func(const char* file, int line, const char* function, const char* condition) {
    (void)file, (void)function;
    const uint32_t pc = CALLER - 4;
    printf("line %d: assert(%s) failed\n", line, condition);
    stop("abort", pc, 0, 0);
}
