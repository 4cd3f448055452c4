// The testbench talks to the Python package in JSON objects of integers, one a line.
#pragma once

#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <utility>

inline void report(const char* kind,
                   std::initializer_list<std::pair<const char*, uint64_t>> values) {
    std::printf("{\"kind\": \"%s\"", kind);
    for (const auto& [key, value] : values) {
        std::printf(", \"%s\": %llu", key, static_cast<unsigned long long>(value));
    }
    std::puts("}");
    std::fflush(stdout);
}
