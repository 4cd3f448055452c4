// The command `run`: a program whose code and data are in hybrid memory.
#include "program.h"

#include <stddef.h>

#include "arrange.h"
#include "core.h"
#include "cpu.h"
#include "guest.h"
#include "measure.h"
#include "platform.h"
#include "soc.h"
#include "terminal.h"

typedef int (*program_t)(void (*put)(char));

static struct {
    const char* what;  // null if it returned
    uint32_t pc, detail;
    int status;
} ending;

static _Noreturn void end_program(const char* what, uint32_t detail) {
    ending.what = what;
    ending.pc = CSR_READ(mepc);
    ending.detail = detail;
    guest_leave();
}

void program_trap(uint32_t sp, uint32_t cause, uint32_t lines) {
    if (lines & PLATFORM_IRQ_BAD_ACCESS && sp < BOARD_VOLATILE) {
        end_program("stack", BOARD_PROGRAM_STACK_BYTES);
    }
    if (lines & PLATFORM_IRQ_BAD_ACCESS) end_program("access", SUPERVISOR->bad_address);
    if (!(cause & MCAUSE_INTERRUPT)) end_program("trap", cause);
    if (lines & PLATFORM_IRQ_STOP || terminal_cancelled()) end_program("unfinished", 0);
}

static void call_program(void) {
    enable_lines(IRQ_TICK | PLATFORM_IRQ_BAD_ACCESS | PLATFORM_IRQ_STOP);
    ending.status = ((program_t)(BOARD_VOLATILE + BOARD_PROGRAM_STACK_BYTES))(guest_put);
    end_program(NULL, 0);
}

bool command_run(char** words) {
    uint32_t bytes, crc, memory, cycles;
    if (!parse_number(words[0], &bytes) || !parse_number(words[1], &crc)) return false;
    if (!parse_number(words[2], &memory) || !parse_number(words[3], &cycles)) return false;
    forget_data();
    if (!bytes || bytes > BOARD_PART_BYTES || bytes + BOARD_PROGRAM_STACK_BYTES > memory ||
        crc32(0, (const void*)BOARD_PROGRAM, bytes) != crc) {
        return fail("the DRAM does not hold that program");
    }
    const uint32_t pages = (memory - 1) / PAGE_BYTES + 1;
    if (!arrange_tiers(pages, 0)) return false;
    for (uint32_t word = 0; word < pages * (PAGE_BYTES / 4); ++word) {
        const uint32_t at = 4 * word - BOARD_PROGRAM_STACK_BYTES;  // it wraps in the stack
        WORDS(BOARD_VOLATILE)[word] = at < bytes ? *WORDS(BOARD_PROGRAM + at) : 0;
    }
    if (!arrange_pages(pages) || !core_end_epoch()) return false;

    forget_code();
    forget_data();
    measure_prepare();
    measure_begin();
    SUPERVISOR->deadline = SUPERVISOR->now + cycles;
    SUPERVISOR->pending = PLATFORM_IRQ_STOP;
    guest_enter(GUEST_PROGRAM, call_program);
    measure_end();

    if (terminal_cancelled()) return fail("interrupted");
    if (!core_healthy()) return false;
    measure_report(NULL);
    if (!ending.what) say("exit_status %d\n", ending.status);
    if (ending.what) {
        say("fault %s %lu %lu\n", ending.what, (unsigned long)ending.pc,
            (unsigned long)ending.detail);
    }
    guest_show_output();
    return true;
}
