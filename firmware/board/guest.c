// Lends the CPU to a program in hybrid memory or to the policies' runtime, and takes it back, also
// after a fault. A guest's output waits in DRAM, so that the serial line does not slow it.
#include <string.h>

#include "board.h"
#include "runtime.h"

typedef int (*program_t)(void (*put)(char));

void board_trap(uint32_t sp, uint32_t ra);

static volatile guest_t guest;
static context_t console;
static char* const output = (char*)BOARD_LOG;
static uint32_t output_bytes, output_lost;
static struct {
    const char* what;  // null if it returned
    uint32_t pc, detail;
    int status;
} ending;

// The runtime's last records are the ones that matter, so a full log begins again at its middle.
void guest_put(char character) {
    if (output_bytes == BOARD_PART_BYTES) {
        output_bytes = BOARD_PART_BYTES / 2;
        output_lost += BOARD_PART_BYTES / 2;
        output[output_bytes++] = '\n';
    }
    output[output_bytes++] = character;
}

void guest_show_output(void) {
    if (output_lost) say("output_lost_bytes %lu\n", (unsigned long)output_lost);
    if (output_bytes) say("output:\n");
    for (uint32_t n = 0; n < output_bytes && !terminal_cancelled(); ++n) terminal_put(output[n]);
    output_bytes = output_lost = 0;
}

static void enter(guest_t kind, void (*entry)(void)) {
    IN_DRAM static _Alignas(16) char stack[2048];
    const context_t fresh = {.ra = (uint32_t)entry, .sp = (uint32_t)(stack + sizeof stack)};
    output_bytes = output_lost = 0;
    SUPERVISOR->pending = PLATFORM_IRQ_BAD_ACCESS;
    guest = kind;
    runtime_switch(&console, &fresh);
    guest = GUEST_NONE;
    enable_lines(IRQ_TICK);
    interrupts_on();
}

void guest_leave(void) {
    context_t gone;
    interrupts_off();
    runtime_switch(&gone, &console);
    __builtin_unreachable();
}

#ifdef BOARD_IN_ROM
bool guest_has_policies(void) { return false; }
void guest_run_policies(void) {}
#else
extern char guest_data[], guest_data_end[], guest_data_image[], guest_bss_end[];
__attribute__((weak)) extern const tandem_policy_t tandem_placement_policy, tandem_sharing_policy;

// cppcheck-suppress-begin [knownConditionTrueFalse,knownPointerToBool] ; weak symbols
static bool has_placement(void) { return &tandem_placement_policy; }
bool guest_has_policies(void) { return has_placement() || &tandem_sharing_policy; }

void guest_run_policies(void) {
    memcpy(guest_data, guest_data_image, (uintptr_t)guest_data_end - (uintptr_t)guest_data);
    memset(guest_data_end, 0, (uintptr_t)guest_bss_end - (uintptr_t)guest_data_end);
    runtime_config.cycles_per_second = SUPERVISOR->hertz;
    if (has_placement()) REGISTER(policy) &= ~(uint32_t)TANDEM__POLICY__KIND_bm;
    interrupts_off();
    enter(GUEST_POLICIES, runtime_main);
    platform_enter(PLATFORM_RUNNING);  // if a start hook has failed, the run is yet to begin
}
// cppcheck-suppress-end [knownConditionTrueFalse,knownPointerToBool]
#endif

static _Noreturn void end_program(const char* what, uint32_t detail) {
    ending.what = what;
    ending.pc = CSR_READ(mepc);
    ending.detail = detail;
    guest_leave();
}

// runtime/start.S calls this in place of runtime_trap.
void board_trap(uint32_t sp, uint32_t ra) {
    (void)ra;
    const uint32_t cause = CSR_READ(mcause), lines = pending_lines();
    SUPERVISOR->pending = IRQ_TICK;
    terminal_attend();
#ifndef BOARD_IN_ROM
    if (guest == GUEST_POLICIES) {
        if (terminal_cancelled()) guest_leave();
        if (lines & PLATFORM_IRQ_STOP) bench_deadline();
        runtime_trap(sp, ra);
        return;
    }
#endif
    if (guest == GUEST_PROGRAM) {
        if (lines & PLATFORM_IRQ_BAD_ACCESS && sp < BOARD_VOLATILE) {
            end_program("stack", BOARD_PROGRAM_STACK_BYTES);
        }
        if (lines & PLATFORM_IRQ_BAD_ACCESS) end_program("access", SUPERVISOR->bad_address);
        if (!(cause & MCAUSE_INTERRUPT)) end_program("trap", cause);
        if (lines & PLATFORM_IRQ_STOP || terminal_cancelled()) end_program("unfinished", 0);
    } else if (!(cause & MCAUSE_INTERRUPT)) {
        terminal_finish(fail("trap %lu in the console, at 0x%08lx", (unsigned long)cause,
                             (unsigned long)CSR_READ(mepc)));
        ((void (*)(void))BOARD_ROM)();
    }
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
    if (!bench_arrange(pages, 0)) return false;
    for (uint32_t word = 0; word < pages * (PAGE_BYTES / 4); ++word) {
        const uint32_t at = 4 * word - BOARD_PROGRAM_STACK_BYTES;  // it wraps in the stack
        WORDS(BOARD_VOLATILE)[word] = at < bytes ? *WORDS(BOARD_PROGRAM + at) : 0;
    }
    if (!bench_scatter(pages) || !core_end_epoch()) return false;

    forget_code();
    forget_data();
    measure_prepare();
    measure_begin();
    SUPERVISOR->deadline = SUPERVISOR->now + cycles;
    SUPERVISOR->pending = PLATFORM_IRQ_STOP;
    enter(GUEST_PROGRAM, call_program);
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
