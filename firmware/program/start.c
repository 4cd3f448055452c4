// The start of a program that runs from hybrid memory, for `tandem board --program`. The console
// has copied it there and cleared its variables.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

int main(void);
int program_start(void (*put)(char));

static void (*put_character)(char);

static int put_file(char character, FILE* file) {
    (void)file;
    put_character(character);
    return (unsigned char)character;
}

static FILE output = FDEV_SETUP_STREAM(put_file, NULL, NULL, _FDEV_SETUP_WRITE);
FILE* const stdout = &output;
FILE* const stderr = &output;

int program_start(void (*put)(char)) {
    put_character = put;
    return main();
}

void abort(void) {
    for (;;) __asm__ volatile("ecall");
}

void __assert_func(const char* file, int line, const char* function, const char* condition) {
    (void)file, (void)function;
    printf("line %d: assert(%s) failed\n", line, condition);
    abort();
}

// The stack lies below the code. `exit` returns to the console from any depth.
__asm__(
    "    .section .entry, \"ax\"\n"
    "    .globl _start, exit\n"
    "_start:\n"
    "    la t0, _start - 16\n"
    "    sw sp, 0(t0)\n"
    "    sw ra, 4(t0)\n"
    "    mv sp, t0\n"
    "    call program_start\n"
    "exit:\n"
    "    la t0, _start - 16\n"
    "    lw sp, 0(t0)\n"
    "    lw ra, 4(t0)\n"
    "    ret\n");
