// What travels on an AXI4 bus whose words have `Bytes` bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace axi {

enum Channel { kAw, kW, kB, kAr, kR };
enum Kind { kFixed, kIncr, kWrap };

constexpr unsigned kOkay = 0, kSlverr = 2, kDecerr = 3;

using Mask = uint64_t;  // a bit for each byte of a word

template <size_t Bytes>
using Word = std::array<uint8_t, Bytes>;

template <size_t Bytes>
struct Beat {
    static constexpr Mask kWhole = ~Mask{0} >> (64 - Bytes);

    Word<Bytes> data{};
    Mask strobes = 0;

    void write_to(uint8_t* bytes) const {
        for (unsigned i = 0; i < Bytes; ++i) {
            if (strobes >> i & 1) bytes[i] = data[i];
        }
    }

    // Those of its strobed bytes that `other` has too.
    Mask matches(const Word<Bytes>& other) const {
        if (data == other) return strobes;
        Mask same = 0;
        for (unsigned i = 0; i < Bytes; ++i) same |= Mask{data[i] == other[i]} << i;
        return same & strobes;
    }
};

// A read has no beats.
template <size_t Bytes>
struct Burst {
    uint64_t address = 0;
    uint64_t length = 0;
    unsigned id = 0;
    std::vector<Beat<Bytes>> beats;
    unsigned size = __builtin_ctz(Bytes);
    Kind kind = kIncr;

    uint64_t step() const { return uint64_t{1} << size; }
    uint64_t bytes() const { return kind == kFixed ? step() : length << size; }
    uint64_t lowest() const { return address & -(kind == kWrap ? bytes() : step()); }

    uint64_t address_of(uint64_t beat) const {
        if (beat == 0 || kind == kFixed) return address;
        const uint64_t next = (address & -step()) + (beat << size);
        return kind == kWrap ? lowest() + next % bytes() : next;
    }

    uint64_t word_of(uint64_t beat) const { return address_of(beat) & -Bytes; }

    Mask lanes_of(uint64_t beat) const {
        const uint64_t first = address_of(beat) % Bytes;
        return Beat<Bytes>::kWhole << first & ~Mask{0} >> (63 - (first | (step() - 1)));
    }

    // The whole words that it touches.
    uint64_t begin() const { return lowest() & -Bytes; }
    uint64_t end() const { return ((lowest() + bytes() - 1) & -Bytes) + Bytes; }
    bool covers(uint64_t at) const { return at >= begin() && at < end(); }
    bool overlaps(const Burst& other) const {
        return begin() < other.end() && other.begin() < end();
    }

    // For an INCR burst of whole words.
    const Beat<Bytes>& beat_at(uint64_t at) const { return beats[(at - begin()) / Bytes]; }
};

}  // namespace axi
