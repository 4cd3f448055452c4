// Colloid (Vuppalapati and Agarwal, 2024). It balances the tiers' loaded latencies, by a binary
// search for DRAM's share of the accesses. After each epoch it sets how much of a share to move,
// and from which tier. Its hot pages then move as they are sampled, until their shares add up.
#include "tiering.h"

TANDEM_INTEGER(one_in, TUNED(1, 128), 1, 65536, "It samples one access in so many.");
TANDEM_INTEGER(hot, TUNED(32, 1), 1, 60000, "A page with fewer samples does not move.");
TANDEM_INTEGER(cool, TUNED(128000, 20000), 1, 1e9, "Samples between two halvings of all counts.");
TANDEM_REAL(smoothing, 0.5, 0.001, 1, "An epoch's weight in the tiers' latencies.");

#define TOLERANCE 0.05  // of the latencies
#define NARROW 0.01     // bounds this close have lost the balance, if the latencies still differ

static double low = 0, high = 1;  // the bounds of DRAM's share
static tier_t source = TIER_NVM;
static int32_t samples;            // the sum of all counts
static int32_t quota = INT32_MAX;  // in counts; DRAM is taken to be faster until it is measured

static void start(void) { tiering_start(one_in); }

static void sample(const tandem_access_t* access) {
    static int32_t since_halving;
    page_t* page = sampled(access);
    if (!page) return;
    if (page->count < UINT16_MAX) ++page->count, ++samples;
    const bool moves = page->tier == source && page->count >= hot && page->count <= quota;
    if (moves && exchange(access->page, ((uint32_t)hot + 1) / 2)) quota -= page->count;
    if (++since_halving == cool) since_halving = 0, samples /= 2, ++coolings;
}

static double smoothed(double old, tandem_requests_t reads) {
    if (reads.count == 0) return old;
    const double fresh = (double)reads.cycles / reads.count;
    return old == 0 ? fresh : old + smoothing * (fresh - old);
}

static void epoch(const tandem_epoch_t* last) {
    static double dram, nvm;
    dram = smoothed(dram, last->dram.reads);
    nvm = smoothed(nvm, last->nvm.reads);
    const double all = (double)last->dram.accesses + last->nvm.accesses;
    quota = 0;
    if (all == 0 || __builtin_fabs(dram - nvm) <= TOLERANCE * dram) return;

    const double share = last->dram.accesses / all;
    source = dram < nvm ? TIER_NVM : TIER_DRAM;
    *(source == TIER_NVM ? &low : &high) = share;
    if (high - low < NARROW) *(source == TIER_NVM ? &high : &low) = source == TIER_NVM;
    quota = (int32_t)(__builtin_fabs((low + high) / 2 - share) * samples);
    tandem_metric("dram_share", share);
}

TANDEM_POLICY(.start = start, .sample = sample, .epoch = epoch);
