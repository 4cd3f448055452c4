// What Tandem counted between two moments.
#pragma once

#include <stdint.h>

void measure_prepare(void);
void measure_begin(void);
void measure_end(void);

// Of a generator, counted from the beginning.
uint32_t measure_requests(uint32_t generator);
void measure_stop_after(uint32_t generator, uint32_t requests);
void measure_finished(uint32_t generator, uint32_t cycles);  // the first call counts

void measure_report(const uint32_t* errors);  // of each generator; null if the CPU was the tenant
