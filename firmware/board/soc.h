// The registers of the bring-up SoC's peripherals, and its CPU's caches. dram.c checks the layouts
// against those that LiteX generates.
#pragma once

#include <stdint.h>

#include "memory_map.h"

typedef struct {
    uint32_t data, tx_full, rx_empty, event_status, event_pending, event_enable, tx_empty;
} uart_t;
#define UART_RECEIVED 2u  // clearing this event drops the oldest byte

typedef struct {
    uint32_t version, hertz, tier_offset, boot_on_spi, tick_cycles;
    uint32_t now, deadline, pending, bad_address, hold;
} supervisor_t;
#define IRQ_TICK 8u  // beside those of platform.h, where the deadline is PLATFORM_IRQ_STOP

typedef struct {
    uint32_t restart, restarting, use_spi, spi_state, seed_high, seed_low;
} control_t;
enum { SPI_WAKING, SPI_READY, SPI_ABSENT, SPI_PROTECTED };

#define BANK(number) (BOARD_CSR + (number) * BOARD_CSR_BANK_BYTES)
#define UART ((volatile uart_t*)BANK(BOARD_UART_BANK))
#define SUPERVISOR ((volatile supervisor_t*)BANK(BOARD_SUPERVISOR_BANK))
#define CONTROL ((volatile control_t*)BANK(BOARD_CONTROL_BANK))
#define TRAFFIC(tenant) ((volatile uint32_t*)BANK(BOARD_TRAFFIC_BANK + (tenant)))
#define WORDS(address) ((volatile uint32_t*)(address))

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define IN_DRAM __attribute__((section(".scratch")))  // not initialised

#define PAGE_BYTES 4096u
#define CPU_TENANT BOARD_GENERATORS

// The data cache writes through, so it only needs to forget.
static inline void forget_data(void) { __asm__ volatile(".word 0x500F" ::: "memory"); }
static inline void forget_code(void) {
    __asm__ volatile(".word 0x100F; nop; nop; nop; nop; nop" ::: "memory");
}
