// The RISC-V CPU's traps.
#pragma once

#include <stdint.h>

void runtime_trap(uint32_t sp, uint32_t ra);
void runtime_handle(uint32_t sp, uint32_t ra, uint32_t lines);  // a trap, with these lines pending
