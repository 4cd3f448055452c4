// Times some of the API's calls after each epoch. The metrics are their mean cycles.
#include <tandem.h>

#define REPEATS 16u

#define TIME(call, ...)                                                    \
    do {                                                                   \
        const uint64_t begun = tandem_now();                               \
        for (uint32_t n = 0; n < REPEATS; ++n) tandem_##call(__VA_ARGS__); \
        tandem_metric(#call, (double)((tandem_now() - begun) / REPEATS));  \
    } while (0)

static void epoch(const tandem_epoch_t* ended) {
    static tandem_histogram_t histogram;
    tandem_candidate_t candidate;
    tandem_page_info_t info;
    tandem_monitor_t monitor;
    TIME(next_hot, &candidate);
    TIME(page_info, n, &info);
    TIME(swap, n, tandem_system()->dram_pages + n);
    TIME(monitor, 0, &monitor);
    TIME(histogram, 0, &histogram);
    TIME(metric, "metric", ended->number);
}

TANDEM_POLICY(.epoch = epoch);
