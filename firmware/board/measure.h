// What Tandem counted between two moments.
#pragma once

#include <stdint.h>

void measure_prepare(void);
void measure_begin(void);
void measure_end(void);
void measure_report(const uint32_t* errors);  // of each generator; null if the CPU was the tenant
