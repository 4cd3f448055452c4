// tabs text|random TABS SWITCHES: uses memory as a browser does. It opens tabs of 64 KiB, one after
// another, and then switches to random ones. A switch checks all of a tab, and changes each page.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_WORDS = 1024, TAB_PAGES = 16, TEXT_WORDS = 16384 };

typedef uint32_t page_t[PAGE_WORDS];  // the first word makes the sum of all the page's number

static uint32_t text[TEXT_WORDS];

static uint32_t next(uint32_t* state) {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    return *state ^= *state << 5;
}

static uint32_t sum(const page_t page) {
    uint32_t total = 0;
    for (unsigned n = 0; n < PAGE_WORDS; ++n) total += page[n];
    return total;
}

static void fill(page_t page, uint32_t number, bool with_text) {
    uint32_t state = (number + 1) * 2654435761u, total = 0;
    const uint32_t* passage = text + next(&state) % (TEXT_WORDS - PAGE_WORDS);
    for (unsigned n = 1; n < PAGE_WORDS; ++n)
        total += page[n] = with_text ? passage[n] : next(&state);
    page[0] = number - total;
}

int main(int argc, char** argv) {
    const uint32_t tabs = argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
    const bool with_text = tabs && strcmp(argv[1], "text") == 0;
    if (!tabs || !(with_text || strcmp(argv[1], "random") == 0)) {
        return fputs("usage: tabs text|random TABS SWITCHES\n", stderr), 2;
    }
    FILE* file = fopen("/text", "rb");
    if (!file || fread(text, sizeof text, 1, file) != 1) return perror("/text"), 2;
    fclose(file);
    page_t* pages = aligned_alloc(sizeof(page_t), tabs * TAB_PAGES * sizeof(page_t));
    if (!pages) return perror("tabs"), 2;

    setbuf(stdout, NULL);
    uint32_t state = 1;
    for (uint32_t step = 0; step < tabs + strtoul(argv[3], NULL, 10); ++step) {
        const uint32_t tab = step < tabs ? step : next(&state) % tabs;
        for (uint32_t n = tab * TAB_PAGES; n < (tab + 1) * TAB_PAGES; ++n) {
            if (step < tabs) {
                fill(pages[n], n, with_text);
            } else if (sum(pages[n]) != n) {
                return printf("\npage %u is wrong\n", n), 1;
            }
            --pages[n][0], ++pages[n][1];
        }
        putchar(step < tabs ? '+' : '.');
    }
    putchar('\n');
}
