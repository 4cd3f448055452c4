// The cache in front of an unfiltered trace: LRU, write-back and write-allocate.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

class Cache {
public:
    struct Answer {
        bool hit;
        std::optional<uint64_t> writeback;
    };

    Cache(uint64_t lines, uint64_t ways)
        : ways_(ways), sets_(lines / ways), entries_(lines, kEmpty) {}

    Answer access(uint64_t line, bool write) {
        uint64_t* set = &entries_[line % sets_ * ways_];
        uint64_t carried = line << 1 | write;
        for (uint64_t way = 0; way < ways_; ++way) {
            std::swap(carried, set[way]);
            if (carried >> 1 == line) {
                set[0] |= carried & 1;
                return {true, std::nullopt};
            }
        }
        if (carried & 1) return {false, carried >> 1};
        return {false, std::nullopt};
    }

private:
    static constexpr uint64_t kEmpty = ~uint64_t{1};  // clean, and beyond any line

    uint64_t ways_;
    uint64_t sets_;
    std::vector<uint64_t> entries_;  // a line and its dirty bit; in each set, the latest first
};
