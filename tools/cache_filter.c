// Turns valgrind lackey's output into a Ramulator CPU trace: the data misses and writebacks of a
// 512 KiB, 8-way, LRU, write-back cache with 64-byte lines.
//
// Usage: cache_filter SKIP MISSES. The first SKIP instructions only warm the cache, and the filter
// stops after MISSES misses. It fails if the program ends first.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kLineBytes = 64, kWays = 8, kSets = 1024 };

struct way {
    uint64_t line;
    bool dirty;
};

struct filter {
    struct way sets[kSets][kWays];  // most recently used first
    uint64_t skip, misses_left, instructions, last_miss;
};

static void access_line(struct filter* filter, uint64_t line, bool write) {
    struct way* set = filter->sets[line % kSets];
    size_t way = 0;
    while (way < kWays - 1 && set[way].line != line) ++way;
    const struct way old = set[way];
    const bool hit = old.line == line;
    memmove(set + 1, set, way * sizeof *set);
    set[0] = (struct way){line, write || (hit && old.dirty)};
    if (hit || filter->instructions <= filter->skip || filter->misses_left == 0) return;

    // A second miss of one instruction counts as the next instruction's.
    const uint64_t since = filter->instructions - filter->last_miss;
    printf("%" PRIu64 " %" PRIu64, since ? since - 1 : 0, line * kLineBytes);
    if (old.dirty) printf(" %" PRIu64, old.line * kLineBytes);
    putchar('\n');
    filter->last_miss = filter->instructions;
    --filter->misses_left;
}

int main(int argc, char** argv) {
    static struct filter filter;
    if (argc != 3) return 2;
    filter.last_miss = filter.skip = strtoull(argv[1], NULL, 10);
    filter.misses_left = strtoull(argv[2], NULL, 10);

    char text[256];
    while (filter.misses_left != 0 && fgets(text, sizeof text, stdin)) {
        if (text[0] == 'I') ++filter.instructions;
        if (text[0] != ' ') continue;
        char* comma = NULL;
        const uint64_t address = strtoull(text + 3, &comma, 16);
        const uint64_t end = address + strtoull(comma + 1, NULL, 10);
        for (uint64_t line = address / kLineBytes; line * kLineBytes < end; ++line) {
            access_line(&filter, line, text[1] != 'L');
        }
    }
    return filter.misses_left != 0;
}
