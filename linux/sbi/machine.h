// The CPU's control registers, and the clock and the serial line of the Linux SoC.
#pragma once

#include <generated/csr.h>
#include <stdint.h>

#define READ_CSR(name)                                      \
    __extension__({                                         \
        uint32_t value_;                                    \
        __asm__ volatile("csrr %0, " #name : "=r"(value_)); \
        value_;                                             \
    })
#define WRITE_CSR(name, value) __asm__ volatile("csrw " #name ", %0" ::"r"(value))
#define SET_CSR(name, bits) __asm__ volatile("csrs " #name ", %0" ::"r"(bits))
#define CLEAR_CSR(name, bits) __asm__ volatile("csrc " #name ", %0" ::"r"(bits))

// Cycles since the reset.
static inline uint64_t now(void) {
    cpu_timer_latch_write(1);
    return cpu_timer_time_read();
}

static inline void send(char character) {
    while (uart_txfull_read()) {
    }
    uart_rxtx_write((uint8_t)character);
}

static inline void say(const char* text) {
    for (; *text; send(*text++)) {
        if (*text == '\n') send('\r');
    }
}

static inline void say_hex(uint32_t number) {
    say("0x");
    for (int at = 28; at >= 0; at -= 4) send("0123456789abcdef"[number >> at & 15]);
}

static inline __attribute__((noreturn)) void halt(void) {
    say("The system has halted.\n");
    WRITE_CSR(mie, 0);
    for (;;) __asm__ volatile("wfi");
}
