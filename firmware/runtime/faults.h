// Faults, which end the policies. Each call is told where the CPU was, and its return address or 0.
#pragma once

#include <stdint.h>

// Within the instruction that called this function.
#define CALL_SITE ((uintptr_t)__builtin_return_address(0) - 4)

// sim/tandem/firmware/console.py has the kinds, and what `detail` is to each.
_Noreturn void runtime_stop(const char* kind, uintptr_t pc, uintptr_t ra, uintptr_t detail);
_Noreturn void runtime_bad_access(uintptr_t pc, uintptr_t ra, uintptr_t sp, uintptr_t address);

// It stops a hook that is overdue.
void runtime_interrupt(uintptr_t pc, uintptr_t ra, uint32_t lines);
