// The data-path measurement: one synthetic stream, run alike on Tandem and on bare LiteDRAM.
#pragma once

#include <chrono>
#include <random>

#include "program.hpp"
#include "report.hpp"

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
    const auto started = std::chrono::steady_clock::now();
    const uint64_t start = memory.cycle();
    uint64_t issued = 0;
    for (uint64_t due = start; issued < requests || memory.outstanding() != 0; memory.tick()) {
        if (issued < requests && memory.outstanding() < depth && memory.cycle() >= due) {
            const uint64_t line = (sequential ? issued : random()) % lines;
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
