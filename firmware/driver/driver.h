// Register access, and the driver's services to the runtime. The rest of the driver is tandem.h.
#pragma once

#include "platform.h"
#include "tandem.h"
#include "tandem_regs.h"

// The generated structs are packed, so going through them would split an access into bytes.
#define REGISTER(path) platform_tandem[offsetof(tandem_t, path) / 4]
#define READ(path) REGISTER(path)
#define WRITE(path, value) (REGISTER(path) = (value))
#define FIELD(word, name) (((word) & TANDEM__##name##_bm) >> TANDEM__##name##_bp)

#define TENANT_WORDS (sizeof(tandem__tenants__tenantx_t) / 4)
#define TENANT(n, name) (&REGISTER(tenants.tenant[0].name))[(n) * TENANT_WORDS]

typedef struct {
    uint32_t swaps;   // refused on leaving the queue
    uint32_t events;  // that found their queue full
} driver_losses_t;

void driver_open(void);
void driver_restore(void);  // the limits and policy that driver_open found
tandem_epoch_t driver_epoch(void);
void driver_end_epoch(void);

// The hardware's counts wrap at 16 bits; reading them often enough keeps them whole.
driver_losses_t driver_losses(void);

bool driver_has_swapped(void);
double driver_cost_a_cycle(void);  // 0 before the calibration

static inline uint32_t driver_bin_cycles(uint32_t bin) {
    return bin < 16 ? bin : (8 + bin % 8) << (bin / 8 - 1);
}

// Gives a command, and returns the status once its busy bit has fallen.
static inline uint32_t driver_command(uint32_t command, uint32_t busy) {
    uint32_t status;
    WRITE(command, command);
    while ((status = READ(status)) & busy) {
    }
    return status;
}
