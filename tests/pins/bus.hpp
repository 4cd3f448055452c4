// What travels on the model's AXI ports. pin_bench.py writes parameters.hpp for each build.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "parameters.hpp"

constexpr unsigned kPorts = kNumPorts;
constexpr uint64_t kWordBytes = kDataWidth / 8;
constexpr unsigned kWordSize = __builtin_ctz(kWordBytes);  // as AxSIZE
constexpr uint64_t kLineWords = kMediaLineBytes / kWordBytes;
constexpr uint64_t kPageLines = kPageBytes / kMediaLineBytes;

constexpr unsigned kOkay = 0, kSlverr = 2, kDecerr = 3;

using Word = std::array<uint8_t, kWordBytes>;
using Mask = uint64_t;  // a bit for each byte of a word
constexpr Mask kWholeWord = ~Mask{0} >> (64 - kWordBytes);

constexpr uint64_t word_of(uint64_t address) { return address & -kWordBytes; }

struct Beat {
    Word data{};
    Mask strobes = 0;

    void write_to(uint8_t* bytes) const {
        for (unsigned i = 0; i < kWordBytes; ++i) {
            if (strobes >> i & 1) bytes[i] = data[i];
        }
    }
};

// A read has no beats.
struct Burst {
    enum Kind { Fixed, Incr, Wrap };

    uint64_t address = 0;
    uint64_t length = 0;
    unsigned id = 0;
    std::vector<Beat> beats;
    unsigned size = kWordSize;
    Kind kind = Incr;

    uint64_t step() const { return uint64_t{1} << size; }
    uint64_t bytes() const { return kind == Fixed ? step() : length << size; }
    uint64_t lowest() const { return address & -(kind == Wrap ? bytes() : step()); }

    uint64_t address_of(uint64_t beat) const {
        if (beat == 0 || kind == Fixed) return address;
        const uint64_t next = (address & -step()) + (beat << size);
        return kind == Wrap ? lowest() + next % bytes() : next;
    }

    Mask lanes_of(uint64_t beat) const {
        const uint64_t first = address_of(beat) % kWordBytes;
        return kWholeWord << first & ~Mask{0} >> (63 - (first | (step() - 1)));
    }

    // The whole words that it touches.
    uint64_t begin() const { return word_of(lowest()); }
    uint64_t end() const { return word_of(lowest() + bytes() - 1) + kWordBytes; }
    bool covers(uint64_t at) const { return at >= begin() && at < end(); }
    bool overlaps(const Burst& other) const {
        return begin() < other.end() && other.begin() < end();
    }

    // For an INCR burst of whole words.
    const Beat& beat_at(uint64_t at) const { return beats[(at - begin()) / kWordBytes]; }
};
