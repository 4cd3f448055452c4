// The data-path measurement: one synthetic stream, run alike on Tandem and on bare LiteDRAM.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <random>
#include <vector>

#include "program.hpp"
#include "report.hpp"

// Random lines. With a skew they are those of `stream.cores` Zipf workloads of equal size, whose
// pages lie scattered over the span.
class RandomLines {
public:
    explicit RandomLines(const Options& options) : lines_(options.number("stream.lines")) {
        const double skew = options.real("stream.skew", 0);
        if (skew == 0) return;
        const uint64_t cores = options.number("stream.cores");
        std::vector<double> weights((lines_ + kPageLines - 1) / kPageLines);
        for (uint64_t page = 0; page < weights.size(); ++page) {
            const uint64_t rank = page / cores + 1;
            weights[page] = std::pow(static_cast<double>(rank), -skew);
        }
        std::shuffle(weights.begin(), weights.end(), std::mt19937_64(1));
        pages_.emplace(weights.begin(), weights.end());
    }

    uint64_t next(std::mt19937_64& random) {
        if (!pages_) return random() % lines_;
        const uint64_t page = (*pages_)(random);
        return (page * kPageLines + random() % kPageLines) % lines_;
    }

private:
    static constexpr uint64_t kPageLines = 64;

    uint64_t lines_;
    std::optional<std::discrete_distribution<uint64_t>> pages_;
};

// A Memory has `cycle()`, `outstanding()`, `request(line, write)`, `tick()` and `read_latency()`.
template <typename Memory>
void run_stream(Memory& memory, const Options& options) {
    const uint64_t lines = options.number("stream.lines");
    const uint64_t depth = options.number("stream.outstanding");
    const uint64_t requests = options.number("stream.requests");
    const uint64_t write_percent = options.number("stream.write_percent");
    const uint64_t spacing = options.number("stream.spacing");  // least cycles between requests
    const bool sequential = options.number("stream.sequential") != 0;

    std::mt19937_64 random(1);
    RandomLines scattered(options);
    const auto started = std::chrono::steady_clock::now();
    const uint64_t start = memory.cycle();
    uint64_t issued = 0;
    for (uint64_t due = start; issued < requests || memory.outstanding() != 0; memory.tick()) {
        if (issued < requests && memory.outstanding() < depth && memory.cycle() >= due) {
            const uint64_t line = sequential ? issued % lines : scattered.next(random);
            memory.request(line, random() % 100 < write_percent);
            due = memory.cycle() + spacing;
            ++issued;
        }
    }
    const std::chrono::duration<double, std::micro> took =
        std::chrono::steady_clock::now() - started;
    report("stream", {{"cycles", memory.cycle() - start},
                      {"requests", requests},
                      {"reads", memory.read_latency().samples()},
                      {"latency_sum", memory.read_latency().sum()},
                      {"latency_least", memory.read_latency().per_mille(0)},
                      {"latency_p99", memory.read_latency().per_mille(990)},
                      {"microseconds", static_cast<uint64_t>(took.count())}});
}
