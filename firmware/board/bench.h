// The command `bench`.
#pragma once

#include <stdbool.h>

bool command_bench(char** words);
