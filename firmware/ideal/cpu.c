// The ideal CPU: the start, interrupts and registers that the runtime expects, made of calls to the
// simulator. Time passes only while it waits for a register, so only then can an interrupt come.
#include "cpu.h"

#include "device.h"
#include "faults.h"
#include "host.h"
#include "tasks.h"

// RISC-V has no trap for a division by zero, so that takes a number which is free for such use.
enum { TRAP_ILLEGAL = 2, TRAP_DIVISION = 24 };

// The simulator's part of a stack. An overflow must come before its code is running.
#define HOST_STACK_BYTES 32768

static const volatile ideal_host_t* host;
static uint32_t enabled_lines;
static bool interruptible;

static void take_interrupt(uintptr_t pc) {
    const uint32_t lines = host->lines & enabled_lines;
    if (!interruptible || !lines) return;
    interruptible = false;
    runtime_interrupt(pc, 0, lines);
    interruptible = true;
}

void enable_lines(uint32_t lines) { enabled_lines = lines; }
void interrupts_off(void) { interruptible = false; }

void interrupts_on(void) {
    interruptible = true;
    take_interrupt(CALL_SITE);
}

__attribute__((noinline)) static void make_room(void) {
    char room[HOST_STACK_BYTES];
    room[0] = 0;
    __asm__ volatile("" ::"r"(room) : "memory");
}

uint32_t device_read(const volatile uint32_t* word) {
    make_room();
    const uint32_t value = host->read((uint32_t)(uintptr_t)word);
    take_interrupt(CALL_SITE);
    return value;
}

void device_write(volatile uint32_t* word, uint32_t value) {
    make_room();
    host->write((uint32_t)(uintptr_t)word, value);
    take_interrupt(CALL_SITE);
}

void runtime_switch(context_t* from, context_t* to) {
    const uintptr_t entry = to->ra;
    to->ra = 0;
    make_room();
    host->switch_tasks(from, to, entry, to->sp);
}

__attribute__((section(".entry"))) void _start(const volatile ideal_host_t* given) {
    host = given;
    interruptible = false;
    switch (host->fault) {
        case IDEAL_ACCESS:
            runtime_bad_access(host->pc, 0, host->sp, host->address);
        case IDEAL_ILLEGAL:
            runtime_stop("trap", host->pc, 0, TRAP_ILLEGAL);
        case IDEAL_DIVISION:
            runtime_stop("trap", host->pc, 0, TRAP_DIVISION);
        case IDEAL_LOOP:
            runtime_stop("loop", host->pc, 0, runtime_config.watchdog_cycles);
        default:
            runtime_main();
    }
}
