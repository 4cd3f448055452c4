// The serial line. A person gets a prompt and an echo. `tandem board` sends "!CRC TAG COMMAND", and
// gets STX, the output, ETX, a status and a CRC that goes on from its own; see docs/console.md.
#include "terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cpu.h"
#include "soc.h"

enum { STX = 2, ETX = 3, CTRL_C = 3, ACK = 6, NAK = 21, SYN = 22, DELETE = 127 };
#define LONGEST_LINE 100
#define LONGEST_SILENCE 16  // ticks within a block

static bool for_host, booted;
static volatile bool in_command, cancelled;
static uint32_t reply_crc, last_pulse;

// What arrives during a command, so that a Ctrl-C behind it is heard.
static volatile char ahead[256];
static volatile uint8_t ahead_in, ahead_out;

uint32_t crc32(uint32_t crc, const void* data, uint32_t bytes) {
    static uint32_t table[16];
    for (uint32_t nibble = 0; nibble < 16 && !table[15]; ++nibble) {
        uint32_t entry = nibble;
        for (int bit = 0; bit < 4; ++bit) entry = entry >> 1 ^ (entry & 1 ? 0xEDB88320u : 0);
        table[nibble] = entry;
    }
    crc = ~crc;
    for (const uint8_t* byte = data; bytes--; ++byte) {
        crc = crc >> 4 ^ table[(crc ^ *byte) & 15];
        crc = crc >> 4 ^ table[(crc ^ *byte >> 4) & 15];
    }
    return ~crc;
}

static void send(char character) {
    while (UART->tx_full) {
    }
    UART->data = (uint8_t)character;
}

static char take(void) {
    const char character = (char)UART->data;
    UART->event_pending = UART_RECEIVED;
    return character;
}

static char next_typed(void) {
    if (ahead_out != ahead_in) return ahead[ahead_out++];
    while (UART->rx_empty) {
    }
    return take();
}

void terminal_put(char character) {
    if ((uint8_t)character < ' ' && character != '\n' && character != '\t') character = '?';
    if (for_host) reply_crc = crc32(reply_crc, &character, 1);
    if (!for_host && character == '\n') send('\r');
    send(character);
}

void terminal_flush(void) {
    while (!UART->tx_empty) {
    }
}

static int put_file(char character, FILE* file) {
    (void)file;
    terminal_put(character);
    return (uint8_t)character;
}

static FILE terminal = FDEV_SETUP_STREAM(put_file, NULL, NULL, _FDEV_SETUP_WRITE);
__attribute__((weak)) FILE* const stdout = &terminal;  // the policies' runtime has its own

void say(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(&terminal, format, arguments);
    va_end(arguments);
}

bool fail(const char* format, ...) {
    say("FAILED: ");
    va_list arguments;
    va_start(arguments, format);
    vfprintf(&terminal, format, arguments);
    va_end(arguments);
    terminal_put('\n');
    return false;
}

static bool parse_digits(const char** text, uint32_t base, uint32_t* value) {
    const char* first = *text;
    for (*value = 0;; ++*text) {
        const uint32_t decimal = (uint32_t)(**text - '0'), letter = (uint32_t)((**text | 32) - 'a');
        const uint32_t digit = decimal < 10 ? decimal : letter < 6 ? letter + 10 : base;
        if (digit >= base) return *text != first;
        if (__builtin_mul_overflow(*value, base, value)) return false;
        if (__builtin_add_overflow(*value, digit, value)) return false;
    }
}

bool parse_number(const char* text, uint32_t* value) {
    const bool hexadecimal = text[0] == '0' && (text[1] | 32) == 'x';
    const char* rest = hexadecimal ? text + 2 : text;
    const bool valid = parse_digits(&rest, hexadecimal ? 16 : 10, value);
    const uint32_t shift = !strcmp(rest, "KiB") ? 10 : !strcmp(rest, "MiB") ? 20 : 0;
    if (!valid || (*rest && !shift) || *value << shift >> shift != *value) {
        return fail("'%s' is not a number below 2^32, such as 100, 0x1f or 64KiB", text);
    }
    *value <<= shift;
    return true;
}

// False if the line was too long or was given up.
static bool edit(char* line) {
    static char previous;
    uint32_t length = 0, dropped = 0;
    for (line[0] = '\0';;) {
        const char character = next_typed();
        const bool echo = line[0] != '!' && character != '!', after_return = previous == '\r';
        previous = character;
        if (character == '\n' && after_return) continue;
        if (character == '\r' || character == '\n' || character == CTRL_C) {
            if (echo) say("\n");
            if (dropped) fail("a line may have %d characters", LONGEST_LINE);
            return character != CTRL_C && !dropped;
        }
        if (character == '\b' || character == DELETE) {
            if (length && echo) send('\b'), send(' '), send('\b');
            if (length) line[--length] = '\0';
        } else if (length == LONGEST_LINE) {
            ++dropped;
        } else {
            line[length++] = character == '\t' ? ' ' : character;
            line[length] = '\0';
            if (echo) terminal_put(character);
        }
    }
}

char* terminal_read(void) {
    static char line[LONGEST_LINE + 1];
    booted = true;
    for (bool prompt = !for_host;; prompt = true) {
        in_command = for_host = false;
        if (prompt) say("tandem> ");
        if (!edit(line)) continue;
        cancelled = false;
        in_command = true;
        if (line[0] != '!') return line;

        const char* signed_text = line + 1;
        const bool has_crc = parse_digits(&signed_text, 16, &reply_crc) && *signed_text++ == ' ';
        char* command = has_crc ? strchr(signed_text, ' ') : NULL;
        if (command && crc32(0, signed_text, strlen(signed_text)) == reply_crc) {
            for_host = true;
            send(STX);
            return command + 1;
        }
        send(NAK);
    }
}

void terminal_finish(bool succeeded) {
    in_command = false;  // what follows may be for another firmware, and so stays in the UART
    if (!for_host) return;
    send(ETX);
    terminal_put(succeeded ? '+' : '-');
    const uint32_t crc = reply_crc;
    say("%08lx\n", (unsigned long)crc);
}

bool terminal_cancelled(void) { return cancelled; }

bool terminal_receive(uint8_t* to, uint32_t bytes, uint32_t crc) {
    const uint32_t patience = LONGEST_SILENCE * SUPERVISOR->tick_cycles;
    uint32_t received = 0;
    interrupts_off();  // the block may hold a Ctrl-C
    send(ACK);
    for (; received < bytes; ++received) {
        if (UART->rx_empty) {
            const uint32_t since = SUPERVISOR->now;
            while (UART->rx_empty && SUPERVISOR->now - since < patience) {
            }
            if (UART->rx_empty) break;
        }
        to[received] = (uint8_t)take();
    }
    interrupts_on();
    if (received < bytes) return fail("the block broke off");
    forget_data();
    if (crc32(0, to, bytes) != crc) return fail("the block's CRC is wrong");
    return true;
}

void terminal_attend(void) {
    if (booted && !in_command) return;
    while (in_command && !UART->rx_empty && (uint8_t)(ahead_in + 1) != ahead_out) {
        const char character = take();
        ahead[ahead_in++] = character;
        if (character == CTRL_C) {
            ahead_out = ahead_in;
            cancelled = true;
        }
    }
    // Only into an empty queue, so that it cannot take the room that `send` has just seen.
    const uint32_t now = SUPERVISOR->now;
    if (now - last_pulse >= SUPERVISOR->tick_cycles / 2 && UART->tx_empty) {
        if (for_host || !booted) UART->data = SYN;
        last_pulse = now;
    }
}
