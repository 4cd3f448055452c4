// The offsets of the core's registers, and their fields, by name.
#pragma once

#include <cstddef>

#include "tandem_regs.h"

#define REG(path) offsetof(tandem_t, path)
#define FIELD(word, name) (((word) & TANDEM__##name##_bm) >> TANDEM__##name##_bp)
