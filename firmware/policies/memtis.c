// Memtis (Lee et al., 2023). It keeps a histogram of the pages by the power of two of their sampled
// counts. Hot pages are those of the highest bins that fit DRAM together, and are promoted. The bin
// below them is warm, and is spared demotion.
//
// A page is promoted at the sample that finds it hot, and not by a periodic thread. `least` is an
// addition: where all pages in use fit DRAM, the original would promote each at its first sample.
#include "tiering.h"

TANDEM_INTEGER(one_in, TUNED(1, 128), 1, 65536, "It samples one access in so many.");
TANDEM_INTEGER(least, TUNED(32, 1), 1, 60000, "A page with fewer samples is never hot.");
TANDEM_INTEGER(adapt, 100, 1, 1e9, "Samples between two choices of the hot bins.");
TANDEM_INTEGER(cool, TUNED(64000, 20000), 1, 1e9, "Samples between two halvings of all counts.");

#define BINS 17u

// Bin n has the counts from 2^(n-1) on. Bin 0, of the pages without samples, is not kept.
static uint32_t histogram[BINS];
static uint32_t hot = 1, warm = 1;  // the least counts

static void start(void) { tiering_start(one_in); }

static void choose_bins(void) {
    uint32_t bin = BINS - 1, fitted = histogram[bin];
    while (bin > 1 && fitted + histogram[bin - 1] <= tandem_system()->dram_pages) {
        fitted += histogram[--bin];
    }
    hot = 1u << (bin - 1);
    warm = hot > 1 ? hot / 2 : 1;
}

static void halve(void) {
    ++coolings;
    for (uint32_t bin = 1; bin < BINS; ++bin) {
        histogram[bin] = bin + 1 < BINS ? histogram[bin + 1] : 0;
    }
    choose_bins();
}

static void sample(const tandem_access_t* access) {
    static int32_t since_choice, since_halving;
    page_t* page = sampled(access);
    if (!page) return;
    page->count += page->count < UINT16_MAX;
    if ((page->count & (page->count - 1)) == 0) {
        const int bin = __builtin_ctz(page->count) + 1;
        histogram[bin - 1] -= histogram[bin - 1] != 0;
        ++histogram[bin];
    }
    if (page->tier == TIER_NVM && page->count >= hot && page->count >= least) {
        exchange(access->page, warm);
    }
    if (++since_choice == adapt) since_choice = 0, choose_bins();
    if (++since_halving == cool) since_halving = 0, halve();
}

TANDEM_POLICY(.start = start, .sample = sample);
