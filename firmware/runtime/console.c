// All that the firmware reports, as lines of text: "@KIND ROLE CYCLE FIELD...". Numbers are
// hexadecimal, which is quick to write. sim/tandem/firmware/console.py reads them.
#include "console.h"

#include "driver.h"
#include "platform.h"

static const char* open_kind;  // null between records
static uint32_t open_role;
static uint32_t refusals[TANDEM_UNAVAILABLE + 1];

static void put_text(const char* text) {
    while (*text) platform_put(*text++);
}

void console_word(const char* word) {
    platform_put(' ');
    put_text(word);
}

static void put_digits(uint32_t value, int shift) {
    for (; shift >= 0; shift -= 4) platform_put("0123456789abcdef"[value >> shift & 15]);
}

void console_number(uint64_t value) {
    const uint32_t high = (uint32_t)(value >> 32), first = high ? high : (uint32_t)value;
    int shift = 0;
    while (first >> shift > 15) shift += 4;
    platform_put(' ');
    put_digits(first, shift);
    if (high) put_digits((uint32_t)value, 28);
}

void console_end(void) {
    if (open_kind) platform_put('\n');
    open_kind = NULL;
}

void console_cut(void) {
    if (open_kind) put_text(" ...");
}

bool console_in(const char* kind, uint32_t role) { return open_kind == kind && open_role == role; }

void console_begin(const char* kind, uint32_t role, uint64_t cycle) {
    console_end();
    open_kind = kind;
    open_role = role;
    platform_put('@');
    put_text(kind);
    console_number(role);
    console_number(cycle);
}

tandem_status_t runtime_refuse(tandem_status_t status) {
    ++refusals[status];
    return status;
}

void console_report_refusals(uint32_t role, uint64_t cycle) {
    const driver_losses_t losses = driver_losses();
    console_begin("refused", role, cycle);
    for (int status = TANDEM_BAD_PAGE; status <= TANDEM_UNAVAILABLE; ++status) {
        console_number(refusals[status]);
    }
    console_number(losses.swaps);
    console_number(losses.events);
    console_end();
}
