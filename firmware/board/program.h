// The command `run`, and the traps of its program.
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool command_run(char** words);
void program_trap(uint32_t sp, uint32_t cause, uint32_t lines);
