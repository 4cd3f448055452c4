// The one file that depends on the board, and so is only in the ROM: LiteX's own code initialises
// the DRAM and levels its pins.
#include "dram.h"

#include <generated/csr.h>
#include <generated/mem.h>
#include <stddef.h>

#include "soc.h"

int sdram_init(void);

#define SAME(generated, bank, type, field) \
    _Static_assert(CSR_##generated##_ADDR == BANK(BOARD_##bank##_BANK) + offsetof(type, field), "")

SAME(UART_EV_PENDING, UART, uart_t, event_pending);
SAME(UART_TXEMPTY, UART, uart_t, tx_empty);
SAME(SUPERVISOR_TICK_CYCLES, SUPERVISOR, supervisor_t, tick_cycles);
SAME(SUPERVISOR_HOLD, SUPERVISOR, supervisor_t, hold);
SAME(TANDEM_SEED, CONTROL, control_t, seed_high);
_Static_assert(MAIN_RAM_BASE == BOARD_DRAM && SRAM_BASE == BOARD_SRAM, "");

void dram_initialise(void) { sdram_init(); }
