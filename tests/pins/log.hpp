// What the parts of a board note down together.
#pragma once

#include <cstdint>

#include "bus.hpp"

struct Log {
    void note(uint64_t value) { digest = ((digest ^ digest >> 29) + cycle + value) * kMultiplier; }

    void note(const Beat& beat) {
        uint64_t sum = beat.strobes;
        for (unsigned i = 0; i < kWordBytes; ++i) {
            if (beat.strobes >> i & 1) sum = sum * 257 + beat.data[i];
        }
        note(sum);
    }

    void add(const Log& other) {
        cycle += other.cycle;
        answers += other.answers;
        checked_words += other.checked_words;
        media_errors += other.media_errors;
        flips += other.flips;
        note(other.digest);
    }

    uint64_t cycle = 0;
    uint64_t digest = 0;  // of all that the core has put out, and when
    uint64_t answers = 0;
    uint64_t checked_words = 0;
    uint64_t slave_errors = 0;  // words read, and writes, that got SLVERR
    uint64_t media_errors = 0;
    uint64_t flips = 0;
    bool ruined = false;   // an entry of the table has two wrong bits
    bool stopped = false;  // `ready` has fallen

private:
    static constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
};
