// The records in which the firmware reports, and the count of refused calls.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "tandem.h"

void console_begin(const char* kind, uint32_t role, uint64_t cycle);  // a record
void console_word(const char* word);
void console_number(uint64_t value);
bool console_in(const char* kind, uint32_t role);  // whether such a record is open
void console_end(void);
void console_cut(void);  // marks a record that a fault has broken off
void console_report_refusals(uint32_t role, uint64_t cycle);

// Counts it, and returns it.
tandem_status_t runtime_refuse(tandem_status_t status);
