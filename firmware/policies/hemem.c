// HeMem (Raybuck et al., 2021). It counts each page's sampled reads and writes, and a page is hot
// from a fixed number of either on. When one count reaches a ceiling, all are halved. Periodically
// it swaps hot NVM pages, those that are hot for writes first, with cold DRAM pages.
#include "tiering.h"

TANDEM_INTEGER(one_in, TUNED(1, 128), 1, 65536, "It samples one access in so many.");
TANDEM_INTEGER(hot_reads, TUNED(32, 1), 1, 250, "A page is hot from so many sampled reads on.");
TANDEM_INTEGER(hot_writes, TUNED(8, 1), 1, 250, "Or from so many writes.");
TANDEM_INTEGER(ceiling, TUNED(1024, 64), 2, 60000, "All counts halve when one reaches this.");
TANDEM_INTEGER(period, TUNED(1000, 12000), 100, 1e9, "Cycles between rounds of up to 4 swaps.");

#define LIST_LENGTH 1024u

// Hot NVM pages in their order of arrival: those that are hot for writes, and the others.
typedef struct {
    tandem_page_t pages[LIST_LENGTH];
    uint32_t first, beyond;
} list_t;

static list_t lists[2];

static void start(void) {
    tiering_start(one_in);
    tandem_tick_every((uint32_t)period);
}

static bool is_hot(const page_t* page) {
    return page->writes >= hot_writes || page->count - page->writes >= hot_reads;
}

static void sample(const tandem_access_t* access) {
    page_t* page = sampled(access);
    if (!page) return;
    if (access->write && page->writes < UINT8_MAX) ++page->writes;
    if (++page->count >= ceiling) ++coolings;

    list_t* list = &lists[page->writes < hot_writes];
    if (page->tier != TIER_NVM || page->listed || !is_hot(page)) return;
    if (list->beyond - list->first == LIST_LENGTH) return;
    list->pages[list->beyond++ % LIST_LENGTH] = access->page;
    page->listed = true;
}

static void migrate(void) {
    const uint32_t cold = (uint32_t)(hot_reads < hot_writes ? hot_reads : hot_writes);
    for (list_t* list = lists; list < lists + 2; ++list) {
        for (; list->first != list->beyond; ++list->first) {
            const tandem_page_t number = list->pages[list->first % LIST_LENGTH];
            if (is_hot(cooled(number)) && !exchange(number, cold)) return;
            pages[number].listed = false;
        }
    }
}

TANDEM_POLICY(.start = start, .sample = sample, .tick = migrate);
