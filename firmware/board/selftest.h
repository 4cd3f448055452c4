// The command `selftest`.
#pragma once

#include <stdbool.h>

bool command_selftest(char** words);
