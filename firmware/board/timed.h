// The timed part of `bench`.
#pragma once

#include <stdint.h>

#include "generators.h"

void timed_prepare(const area_t* of_generators, uint32_t cycles);  // stops the epochs
void timed_begin(void);                                            // unless it has begun
void timed_look(void);  // ends the warm-up or the run if it is over, or sets the next deadline
void timed_wait(void);  // until the run has ended
