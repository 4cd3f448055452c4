// The timed part of `bench`.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "generators.h"

void timed_prepare(const area_t* of_generators, uint32_t cycles);  // stops the epochs
void timed_begin(void);                                            // unless it has begun
bool timed_look(void);  // whether the run is over; if not, it sets the next deadline
void timed_wait(void);  // until the run has ended
