// The two steps before an experiment. Its data is written between them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool arrange_tiers(uint32_t pages, uint32_t persistent_pages);
bool arrange_pages(uint32_t pages);
