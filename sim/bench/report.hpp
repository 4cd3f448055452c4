// The testbench talks to the Python package in JSON objects of numbers or of lists, one a line.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <utility>
#include <vector>

inline void report(const char* kind,
                   std::initializer_list<std::pair<const char*, uint64_t>> values) {
    std::printf("{\"kind\": \"%s\"", kind);
    for (const auto& [key, value] : values) {
        std::printf(", \"%s\": %llu", key, static_cast<unsigned long long>(value));
    }
    std::puts("}");
    std::fflush(stdout);
}

inline void report_lists(const char* kind,
                         const std::vector<std::pair<const char*, std::vector<uint64_t>>>& lists) {
    std::printf("{\"kind\": \"%s\"", kind);
    for (const auto& [key, values] : lists) {
        std::printf(", \"%s\": [", key);
        for (size_t n = 0; n < values.size(); ++n) {
            std::printf("%s%llu", n ? "," : "", static_cast<unsigned long long>(values[n]));
        }
        std::putchar(']');
    }
    std::puts("}");
    std::fflush(stdout);
}

// Infinite values are left out.
inline void report_reals(const char* kind,
                         std::initializer_list<std::pair<const char*, double>> values) {
    std::printf("{\"kind\": \"%s\"", kind);
    for (const auto& [key, value] : values) {
        if (std::isfinite(value)) std::printf(", \"%s\": %.17g", key, value);
    }
    std::puts("}");
}
