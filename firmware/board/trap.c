// Every interrupt and exception comes here, and goes on to whoever has the CPU.
#include "cpu.h"
#include "guest.h"
#include "platform.h"
#include "program.h"
#include "soc.h"
#include "terminal.h"
#include "timed.h"
#include "traps.h"

// runtime/start.S calls this in place of runtime_trap.
void board_trap(uint32_t sp, uint32_t ra) {
    (void)ra;
    const uint32_t cause = CSR_READ(mcause), lines = pending_lines();
    SUPERVISOR->pending = IRQ_TICK;
    terminal_attend();
#ifndef BOARD_IN_ROM
    if (guest_running() == GUEST_POLICIES) {
        if (terminal_cancelled()) guest_leave();
        const bool goes_on = lines & PLATFORM_IRQ_STOP && !timed_look();
        runtime_handle(sp, ra, goes_on ? lines & ~(uint32_t)PLATFORM_IRQ_STOP : lines);
        return;
    }
#endif
    if (guest_running() == GUEST_PROGRAM) {
        program_trap(sp, cause, lines);
    } else if (!(cause & MCAUSE_INTERRUPT)) {
        terminal_finish(fail("trap %lu in the console, at 0x%08lx", (unsigned long)cause,
                             (unsigned long)CSR_READ(mepc)));
        ((void (*)(void))BOARD_ROM)();
    }
}
