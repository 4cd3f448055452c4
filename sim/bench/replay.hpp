// Replays one trace on each core, and reports what was measured after the warm-up.
#pragma once

#include "program.hpp"

void replay(const Options& options);
