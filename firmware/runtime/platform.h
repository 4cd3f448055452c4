// What the runtime needs of the system around its CPU. Each platform has one file that provides it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uintptr_t lowest, beyond;
} platform_area_t;

// Bits of the CPU's external interrupt lines.
enum { PLATFORM_IRQ_TANDEM = 1, PLATFORM_IRQ_BAD_ACCESS = 2, PLATFORM_IRQ_STOP = 4 };

typedef enum { PLATFORM_RUNNING = 1, PLATFORM_STOPPED } platform_state_t;

extern volatile uint32_t platform_traffic[];  // a traffic generator; the linker script places it

extern const uint32_t platform_traffic_tenant;

// The first volatile pages, which may have left their home frames before the policies start.
extern uint32_t platform_scattered_pages;

void platform_put(char character);

// With interrupts off, waits until a line is high. It may return sooner.
void platform_wait(void);

// For PLATFORM_RUNNING, returns when the tenants start.
void platform_enter(platform_state_t state);

// The access behind PLATFORM_IRQ_BAD_ACCESS. Leaves `pc` alone if the platform cannot tell.
void platform_bad_access(uint32_t* address, uint32_t* pc);

// There must be no memory just below a stack, so that an overflow is a bad access.
platform_area_t platform_stack(uint32_t task);

// Where policies allocate. Its bytes from `offset` on are usable, and zeros, once they are
// provided.
platform_area_t platform_heap(void);
void platform_provide(uint32_t offset, uint32_t bytes);
