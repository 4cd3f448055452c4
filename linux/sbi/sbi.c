// The machine-mode layer below Linux. It starts the kernel, and serves the SBI's base, timer and
// reset extensions and the time CSR, which this CPU lacks. It runs from the SRAM, so it can still
// stop the system when main RAM has failed.
#include <generated/mem.h>
#include <stdbool.h>

#include "machine.h"

enum { A0 = 10, A1 = 11, A6 = 16, A7 = 17 };
enum { ILLEGAL_INSTRUCTION = 2, SUPERVISOR_CALL = 9 };
enum { SUPERVISOR_TIMER = 5, MACHINE_TIMER = 7, MACHINE_EXTERNAL = 11 };
#define INTERRUPT 0x80000000u
#define BIT(n) (1u << (n))

// Of mstatus
#define SIE BIT(1)
#define SPIE BIT(5)
#define SPP BIT(8)
#define MPP_SUPERVISOR BIT(11)

enum { BASE = 0x10, TIMER = 0x54494D45, RESET = 0x53525354 };
enum { SPECIFICATION = 0, PROBE = 3, LAST_OF_BASE = 6 };
#define VERSION_1_0 0x01000000u
#define NOT_SUPPORTED ((uint32_t)-2)

// What follows this program in linux.bin. `words` belong at the start of main RAM.
typedef struct {
    uint32_t bytes, device_tree_offset, words[];
} payload_t;

void trap_entry(void);

static void set_timer(uint64_t when) {
    cpu_timer_time_cmp_write(when);
    cpu_timer_latch_write(1);
    (void)cpu_timer_latch_read();  // so that the old deadline's interrupt has gone
    CLEAR_CSR(mip, BIT(SUPERVISOR_TIMER));
    SET_CSR(mie, BIT(MACHINE_TIMER));
}

static void serve_call(uint32_t* x) {
    const uint32_t extension = x[A7], function = x[A6], low = x[A0], high = x[A1];
    x[A0] = x[A1] = 0;
    if (extension == BASE && function <= LAST_OF_BASE) {
        if (function == SPECIFICATION) x[A1] = VERSION_1_0;
        if (function == PROBE) x[A1] = low == BASE || low == TIMER || low == RESET;
    } else if (extension == TIMER && function == 0) {
        set_timer((uint64_t)high << 32 | low);
    } else if (extension == RESET && function == 0) {
        if (low != 0) ctrl_reset_write(1);
        halt();
    } else {
        x[A0] = NOT_SUPPORTED;
    }
}

// Whether it was a read of cycle or time, or of their upper halves.
static bool read_time(uint32_t instruction, uint32_t* x) {
    const uint32_t rdcycle = 0xC0002073, time = BIT(20), upper = BIT(27), target = 31u << 7;
    if ((instruction & ~(time | upper | target)) != rdcycle) return false;
    x[(instruction & target) >> 7] = (uint32_t)(now() >> ((instruction & upper) ? 32 : 0));
    return true;
}

// As if the trap had been delegated.
static void pass_to_kernel(uint32_t cause) {
    const uint32_t status = READ_CSR(mstatus);
    WRITE_CSR(scause, cause);
    WRITE_CSR(stval, READ_CSR(mtval));
    WRITE_CSR(sepc, READ_CSR(mepc));
    WRITE_CSR(mepc, READ_CSR(stvec));
    const uint32_t earlier = ((status & SIE) ? SPIE : 0) | ((status & MPP_SUPERVISOR) ? SPP : 0);
    WRITE_CSR(mstatus, (status & ~(SIE | SPIE | SPP)) | earlier | MPP_SUPERVISOR);
}

// The CPU ignores bus errors, and would go on with zeros in place of the data.
static void stop_for_memory(void) {
    say("\nMain RAM has failed at ");
    say_hex(tandem_error_address_read());
    say(".\n");
    halt();
}

void trap(uint32_t* x) {
    const uint32_t cause = READ_CSR(mcause);
    if (cause == (INTERRUPT | MACHINE_TIMER)) {
        CLEAR_CSR(mie, BIT(MACHINE_TIMER));
        SET_CSR(mip, BIT(SUPERVISOR_TIMER));
    } else if (cause == (INTERRUPT | MACHINE_EXTERNAL)) {
        stop_for_memory();
    } else if (cause == SUPERVISOR_CALL) {
        serve_call(x);
        WRITE_CSR(mepc, READ_CSR(mepc) + 4);
    } else if (cause == ILLEGAL_INSTRUCTION && read_time(READ_CSR(mtval), x)) {
        WRITE_CSR(mepc, READ_CSR(mepc) + 4);
    } else {
        pass_to_kernel(cause);
    }
}

__attribute__((noreturn)) void start(const payload_t* payload) {
    // Over the serial line the image has come to main RAM, so this copy may overlap downwards.
    say("Unpacking Linux\n");
    const uint32_t device_tree = MAIN_RAM_BASE + payload->device_tree_offset;
    const uint32_t words = payload->bytes / 4;
    volatile uint32_t* ram = (volatile uint32_t*)MAIN_RAM_BASE;
#pragma clang loop unroll_count(8)
    for (uint32_t n = 0; n < words; ++n) ram[n] = payload->words[n];
    __asm__ volatile(".word 0x100F" ::: "memory");  // fence.i

    WRITE_CSR(mtvec, trap_entry);
    WRITE_CSR(medeleg, ~(BIT(ILLEGAL_INSTRUCTION) | BIT(SUPERVISOR_CALL)));
    WRITE_CSR(mideleg, ~0u);
    WRITE_CSR(0xBC0, BIT(TANDEM_ERROR_INTERRUPT));  // VexRiscv's mask of external interrupts
    WRITE_CSR(mie, BIT(MACHINE_EXTERNAL));
    WRITE_CSR(mstatus, MPP_SUPERVISOR);
    WRITE_CSR(mepc, MAIN_RAM_BASE);
    __asm__ volatile("mv a1, %0; li a0, 0; mret" ::"r"(device_tree));  // a0 is the hart's number
    __builtin_unreachable();
}
