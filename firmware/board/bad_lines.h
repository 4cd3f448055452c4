// The commands `health` and `zero`.
#pragma once

#include <stdbool.h>

bool command_health(char** words);
bool command_zero(char** words);
