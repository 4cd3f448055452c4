// memtest KIB PASSES: each pass reads every word of so much memory, and gives it a new value. No
// two words are alike, and each bit changes from one pass to the next. It goes from cache line to
// cache line in a scattered order, so that all pages are in use at once and no cache or row buffer
// helps.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINE_WORDS = 8, STRIDE_LINES = 1048583 };  // a prime, so that each line has its turn

static uint32_t pattern(uint32_t word, unsigned pass) {
    return (word + pass / 2) * 2654435761u ^ -(pass & 1);
}

int main(int argc, char** argv) {
    const uint32_t count = argc == 3 ? strtoul(argv[1], NULL, 10) * 256 : 0;
    const unsigned passes = count ? strtoul(argv[2], NULL, 10) : 0;
    if (passes == 0) return fputs("usage: memtest KIB PASSES\n", stderr), 2;
    volatile uint32_t* words = aligned_alloc(LINE_WORDS * sizeof *words, count * sizeof *words);
    if (!words) return perror("memtest"), 2;

    for (uint32_t n = 0; n < count; ++n) words[n] = pattern(n, 0);
    const uint32_t stride = STRIDE_LINES * LINE_WORDS % count;
    for (unsigned pass = 0; pass < passes; ++pass) {
        uint32_t first = 0;
        do {
            for (uint32_t n = first; n < first + LINE_WORDS; ++n) {
                const uint32_t found = words[n];
                if (found != pattern(n, pass)) {
                    printf("word %u is %08x, and not %08x\n", n, found, pattern(n, pass));
                    return 1;
                }
                words[n] = pattern(n, pass + 1);
            }
            first += stride;
            if (first >= count) first -= count;
        } while (first != 0);
        printf("pass %u is right\n", pass + 1);
        fflush(stdout);
    }
}
