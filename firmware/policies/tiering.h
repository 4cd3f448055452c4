// What the tiering policies share: a record of each page, and a clock hand that finds victims.
#pragma once

#include <tandem.h>

// A default, as sweeps found it best for each CPU.
#define TUNED(ideal, vexriscv) (TANDEM_IDEAL_CPU ? (ideal) : (vexriscv))

typedef enum { TIER_UNKNOWN, TIER_DRAM, TIER_NVM } tier_t;

// A page's tier is the one that it will be in once the swaps that are pending have been made.
typedef struct {
    uint16_t count;
    uint8_t writes;
    uint8_t cooled : 5;  // the number of the cooling that these counts have seen last
    uint8_t listed : 1;
    uint8_t tier : 2;
} page_t;

static page_t* pages;
static uint32_t page_count, coolings, hand;
static uint32_t most_pending = 4;  // a longer queue of swaps would go stale

static inline void tiering_start(int32_t one_in) {
    page_count = tandem_system()->volatile_pages;
    pages = tandem_allocate(page_count, sizeof *pages);
    tandem_sample((uint32_t)one_in);
}

// Cooling halves all counts, each when it is next looked at.
static inline page_t* cooled(tandem_page_t number) {
    page_t* page = &pages[number];
    const uint32_t behind = (coolings - page->cooled) & 31;
    if (behind) {
        page->count = (uint16_t)((uint32_t)page->count >> behind);
        page->writes = (uint8_t)((uint32_t)page->writes >> behind);
        page->cooled = coolings & 31;
    }
    return page;
}

// The record of a sample's page, or null for a persistent one, which cannot move.
static inline page_t* sampled(const tandem_access_t* access) {
    if (access->page & TANDEM_PERSISTENT) return NULL;
    page_t* page = cooled(access->page);
    if (page->tier == TIER_UNKNOWN) page->tier = access->in_nvm ? TIER_NVM : TIER_DRAM;
    return page;
}

static inline tier_t tier_of(tandem_page_t number) {
    tandem_page_info_t info;
    if (pages[number].tier == TIER_UNKNOWN && tandem_page_info(number, &info) == TANDEM_OK) {
        pages[number].tier = info.in_nvm ? TIER_NVM : TIER_DRAM;
    }
    return (tier_t)pages[number].tier;
}

// Swaps a page with the next one of the other tier whose count is below `below`. The hand
// gives up after a while, so that a search stays short.
static inline bool exchange(tandem_page_t number, uint32_t below) {
    const tier_t own = tier_of(number), other = own == TIER_NVM ? TIER_DRAM : TIER_NVM;
    if (tandem_swaps_pending() >= most_pending) return false;
    for (uint32_t looked = 0; looked < (TANDEM_IDEAL_CPU ? 4096 : 64); ++looked) {
        const tandem_page_t victim = hand;
        hand = hand + 1 == page_count ? 0 : hand + 1;
        if (tier_of(victim) != other || cooled(victim)->count >= below) continue;
        if (tandem_swap(number, victim) != TANDEM_OK) return false;
        pages[number].tier = other & 3;
        pages[victim].tier = own & 3;
        return true;
    }
    return false;
}
