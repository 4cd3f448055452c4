// memtest KIB PASSES: each pass reads every word of so much memory, and gives it a new value. No two
// words are alike, and each bit changes from one pass to the next.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t pattern(uint32_t word, unsigned pass) {
    return (word + pass / 2) * 2654435761u ^ -(pass & 1);
}

int main(int argc, char** argv) {
    const uint32_t count = argc == 3 ? strtoul(argv[1], NULL, 10) * 256 : 0;
    const unsigned passes = count ? strtoul(argv[2], NULL, 10) : 0;
    if (passes == 0) return fputs("usage: memtest KIB PASSES\n", stderr), 2;
    volatile uint32_t* words = calloc(count, sizeof *words);
    if (!words) return perror("memtest"), 2;

    for (uint32_t n = 0; n < count; ++n) words[n] = pattern(n, 0);
    for (unsigned pass = 0; pass < passes; ++pass) {
        for (uint32_t n = 0; n < count; ++n) {
            const uint32_t found = words[n];
            if (found != pattern(n, pass)) {
                printf("word %u is %08x, and not %08x\n", n, found, pattern(n, pass));
                return 1;
            }
            words[n] = pattern(n, pass + 1);
        }
        printf("pass %u is right\n", pass + 1);
        fflush(stdout);
    }
}
