// Reads and writes a device's register. The ideal CPU has no bus, and calls its host instead.
#pragma once

#include <stdint.h>

#include "tandem.h"

#if TANDEM_IDEAL_CPU
uint32_t device_read(const volatile uint32_t* word);
void device_write(volatile uint32_t* word, uint32_t value);
#else
static inline uint32_t device_read(const volatile uint32_t* word) { return *word; }
static inline void device_write(volatile uint32_t* word, uint32_t value) { *word = value; }
#endif
