// The self-test's first stage.
#pragma once

#include <stdbool.h>

bool selftest_dram(void);
