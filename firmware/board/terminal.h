// The serial line. In all of the console, a function that returns false has said why.
#pragma once

#include <stdbool.h>
#include <stdint.h>

char* terminal_read(void);  // waits for a command
void terminal_finish(bool succeeded);
bool terminal_receive(uint8_t* to, uint32_t bytes, uint32_t crc);
void terminal_put(char character);
void terminal_flush(void);
void terminal_attend(void);  // for interrupts: shows the host that we live, and hears Ctrl-C
bool terminal_cancelled(void);

__attribute__((format(printf, 1, 2))) void say(const char* format, ...);
__attribute__((format(printf, 1, 2))) bool fail(const char* format, ...);  // returns false
bool parse_number(const char* text, uint32_t* value);
uint32_t crc32(uint32_t crc, const void* data, uint32_t bytes);
