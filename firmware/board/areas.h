// One pass of a generator over a whole area.
#pragma once

#include <stdbool.h>

#include "generators.h"

bool traffic_fill(area_t area);
bool traffic_read(area_t area);   // leaves the verdict in traffic_errors
bool traffic_check(area_t area);  // fails on a wrong word too
