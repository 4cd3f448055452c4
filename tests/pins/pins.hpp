// The model's AXI pins, whatever their widths and however many ports share a signal.
#pragma once

#include <cstdint>
#include <cstring>

#include "bus.hpp"

// One port's field of a signal: up to 64 bits with its shift. The host must be little-endian.
class Pin {
public:
    template <typename Signal>
    Pin(Signal& signal, uint64_t width, unsigned port)
        : bytes_(reinterpret_cast<uint8_t*>(&signal) + width * port / 8),
          shift_(width * port % 8),
          count_((shift_ + width + 7) / 8),
          mask_(~uint64_t{0} >> (64 - width) << shift_) {}

    uint64_t get() const { return (load() & mask_) >> shift_; }
    bool high() const { return (*bytes_ & mask_) != 0; }

    void set(uint64_t value) const {
        const uint64_t merged = (load() & ~mask_) | (value << shift_ & mask_);
        *bytes_ = static_cast<uint8_t>(merged);
        for (unsigned i = 1; i < count_; ++i) bytes_[i] = static_cast<uint8_t>(merged >> 8 * i);
    }

private:
    uint64_t load() const {
        uint64_t value = *bytes_;
        for (unsigned i = 1; i < count_; ++i) value |= uint64_t{bytes_[i]} << 8 * i;
        return value;
    }

    uint8_t* bytes_;
    uint64_t shift_, count_, mask_;
};

class DataPin {
public:
    template <typename Signal>
    DataPin(Signal& signal, unsigned port)
        : bytes_(reinterpret_cast<uint8_t*>(&signal) + kWordBytes * port) {}

    Word get() const {
        Word word;
        std::memcpy(word.data(), bytes_, kWordBytes);
        return word;
    }

    void set(const Word& word) const { std::memcpy(bytes_, word.data(), kWordBytes); }

private:
    uint8_t* bytes_;
};

struct Handshake {
    Pin valid, ready;

    bool fires() const { return valid.high() && ready.high(); }
};

struct AddressPins : Handshake {
    Pin id, addr, len, size, burst, cache;
};

struct AxiPins {
    AddressPins aw, ar;
    Handshake w, b, r;
    DataPin wdata, rdata;
    Pin wstrb, wlast, bid, bresp, rid, rresp, rlast;
};

// clang-format off
#define HANDSHAKE(channel, n) {{channel##valid, 1, n}, {channel##ready, 1, n}}
#define ADDRESS_PINS(channel, n)                                                     \
    {HANDSHAKE(channel, n), {channel##id, kIdWidth, n}, {channel##addr, kAddrWidth, n}, \
     {channel##len, 8, n}, {channel##size, 3, n}, {channel##burst, 2, n}, {channel##cache, 4, n}}
#define AXI_PINS(bus, n)                                                                      \
    AxiPins{ADDRESS_PINS(bus##aw, n), ADDRESS_PINS(bus##ar, n),                               \
            HANDSHAKE(bus##w, n), HANDSHAKE(bus##b, n), HANDSHAKE(bus##r, n),                 \
            {bus##wdata, n}, {bus##rdata, n}, {bus##wstrb, kWordBytes, n}, {bus##wlast, 1, n}, \
            {bus##bid, kIdWidth, n}, {bus##bresp, 2, n},                                      \
            {bus##rid, kIdWidth, n}, {bus##rresp, 2, n}, {bus##rlast, 1, n}}
// clang-format on
