// The RISC-V CPU's traps, of which all but interrupts are faults.
#include "traps.h"

#include "cpu.h"
#include "faults.h"
#include "platform.h"
#include "tasks.h"

void runtime_trap(uint32_t sp, uint32_t ra) { runtime_handle(sp, ra, pending_lines()); }

void runtime_handle(uint32_t sp, uint32_t ra, uint32_t lines) {
    const uint32_t cause = CSR_READ(mcause);
    uint32_t pc = CSR_READ(mepc);

    // This comes first, because what a bad access returned may have caused the exception.
    if (lines & PLATFORM_IRQ_BAD_ACCESS) {
        uint32_t address;
        platform_bad_access(&address, &pc);
        runtime_bad_access(pc, ra, sp, address);
    }
    if (!(cause & MCAUSE_INTERRUPT)) runtime_stop("trap", pc, ra, cause);
    runtime_interrupt(pc, ra, lines);
}
