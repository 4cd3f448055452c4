// Times a CPU on its main RAM, where all of this program is. Each line that it prints has a
// kernel's name, its cycles, its bytes and a checksum.
#include <stdlib.h>
#include <string.h>

#include "machine.h"

#define WORDS (KIB * 256u)  // of each array
#define LINE_WORDS 8u

static uint32_t a[WORDS], b[WORDS];

static uint32_t next(uint32_t x) { return x * 1664525 + 1013904223; }

static uint32_t write(void) {
#pragma clang loop unroll_count(8)
    for (uint32_t n = 0; n < WORDS; ++n) a[n] = n;
    return a[WORDS - 1];
}

static uint32_t read(void) {
    uint32_t sum = 0;
#pragma clang loop unroll_count(8)
    for (uint32_t n = 0; n < WORDS; ++n) sum += a[n];
    return sum;
}

static uint32_t copy(void) {
    volatile uint32_t* to = b;
#pragma clang loop unroll_count(8)
    for (uint32_t n = 0; n < WORDS; ++n) to[n ^ WORDS / 64] = a[n];
    return to[1];
}

// One word in each step, from a line that no cache has. Each depends on the one before.
static uint32_t random_read(void) {
    uint32_t x = 1;
    for (uint32_t n = 0; n < WORDS / LINE_WORDS; ++n) x = next(x) + a[(x >> 8) % WORDS];
    return x;
}

static uint32_t random_write(void) {
    uint32_t x = 1;
    for (uint32_t n = 0; n < WORDS / LINE_WORDS; ++n) a[((x = next(x)) >> 8) % WORDS] = n;
    return x;
}

static int compare(const void* x, const void* y) {
    const uint32_t left = *(const uint32_t*)x, right = *(const uint32_t*)y;
    return (left > right) - (left < right);
}

static uint32_t sort(void) {
    const uint32_t count = WORDS / 8;
    for (uint32_t n = 0, x = 1; n < count; ++n) b[n] = x = next(x);
    qsort(b, count, sizeof *b, compare);
    return b[count / 2];
}

static uint32_t sieve(void) {
    uint8_t* composite = memset(b, 0, WORDS);
    uint32_t primes = 0;
    for (uint32_t n = 2; n < WORDS; ++n) {
        if (composite[n]) continue;
        ++primes;
        for (uint32_t multiple = 2 * n; multiple < WORDS; multiple += n) composite[multiple] = 1;
    }
    return primes;
}

static void report(const char* name, uint32_t (*volatile kernel)(void), uint32_t bytes) {
    const uint64_t began = now();
    const uint32_t checksum = kernel();
    const uint32_t numbers[] = {(uint32_t)(now() - began), bytes, checksum};
    say(name);
    for (unsigned n = 0; n < 3; ++n) {
        say("\t");
        say_hex(numbers[n]);
    }
    say("\n");
}

__attribute__((noreturn)) void start(void) {
    report("write", write, sizeof a);
    report("read", read, sizeof a);
    report("copy", copy, sizeof a);
    report("random read", random_read, sizeof a / LINE_WORDS);
    report("random write", random_write, sizeof a / LINE_WORDS);
    report("sort", sort, 0);
    report("sieve", sieve, 0);
    halt();
}
