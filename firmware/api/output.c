// A policy's log and its metrics.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "console.h"
#include "platform.h"
#include "tasks.h"

#define LONGEST_NAME 40

static int put_log(char character, FILE* file) {
    (void)file;
    static const char kind[] = "log";
    if (!console_in(kind, runtime_role())) {
        console_begin(kind, runtime_role(), tandem_now());
        platform_put(' ');
    }
    if (character == '\n') {
        console_end();
    } else {
        platform_put(character);
    }
    return (unsigned char)character;
}

static FILE log_file = FDEV_SETUP_STREAM(put_log, NULL, NULL, _FDEV_SETUP_WRITE);
FILE* const stdout = &log_file;
FILE* const stderr = &log_file;

void tandem_log(const char* format, ...) {
    runtime_give_way();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stdout, format, arguments);
    va_end(arguments);
    console_end();
}

static bool is_name(const char* name) {
    size_t length = 0;
    for (char c; (c = name[length]) != '\0'; ++length) {
        const bool letter = (c | 32) >= 'a' && (c | 32) <= 'z';
        if (!letter && !(c >= '0' && c <= '9') && c != '_' && c != '.') return false;
    }
    return length >= 1 && length <= LONGEST_NAME;
}

tandem_status_t tandem_metric(const char* name, double value) {
    runtime_give_way();
    if (!name || !is_name(name)) return runtime_refuse(TANDEM_BAD_VALUE);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    console_begin("metric", runtime_role(), tandem_now());
    console_word(name);
    console_number(bits);
    console_end();
    return TANDEM_OK;
}
