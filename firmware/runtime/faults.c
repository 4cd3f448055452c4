// A policy that faults may have damaged anything in the CPU's memory, so both policies are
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

void runtime_stop(const char* kind, uintptr_t pc, uintptr_t ra, uintptr_t detail) {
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

void runtime_bad_access(uintptr_t pc, uintptr_t ra, uintptr_t sp, uintptr_t address) {
    const platform_area_t stack = platform_stack(runtime_role());
    const uintptr_t below = stack.lowest - address, reach = stack.lowest - sp;
    const bool overflow =
        address < stack.lowest && (below <= 256 || (sp < stack.lowest && below <= reach + 256));
    if (runtime_hook() && overflow) runtime_stop("stack", pc, ra, stack.beyond - stack.lowest);
    runtime_stop("access", pc, ra, address);
}

void runtime_interrupt(uintptr_t pc, uintptr_t ra, uint32_t lines) {
    if (lines & PLATFORM_IRQ_STOP) {
        enable_lines(PLATFORM_IRQ_TANDEM | PLATFORM_IRQ_BAD_ACCESS);
        runtime_request_stop();
    }
    if (lines & PLATFORM_IRQ_TANDEM) {
        runtime_interrupted();
        if (runtime_overdue()) runtime_stop("loop", pc, ra, runtime_config.watchdog_cycles);
    }
}

void abort(void) { runtime_stop("abort", CALL_SITE, 0, 0); }

void __assert_func(const char* file, int line, const char* function, const char* condition) {
    (void)file, (void)function;
    const uintptr_t pc = CALL_SITE;
    printf("line %d: assert(%s) failed\n", line, condition);
    runtime_stop("abort", pc, 0, 0);
}
