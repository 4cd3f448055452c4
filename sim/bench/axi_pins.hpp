// A model's AXI4 pins, whatever their widths and however many ports share a signal. The host must
// be little-endian.
#pragma once

#include <cstdint>
#include <cstring>

#include "axi.hpp"

namespace axi {

// One port's bit of a signal.
class Bit {
public:
    template <typename Signal>
    Bit(Signal& signal, unsigned port)
        : byte_(reinterpret_cast<uint8_t*>(&signal) + port / 8),
          mask_(static_cast<uint8_t>(1 << port % 8)) {}

    bool high() const { return (*byte_ & mask_) != 0; }
    void set(bool level) const {
        *byte_ = static_cast<uint8_t>(level ? *byte_ | mask_ : *byte_ & ~mask_);
    }

private:
    uint8_t* byte_;
    uint8_t mask_;
};

// One port's field of a signal: up to 64 bits with its shift.
class Field {
public:
    template <typename Signal>
    Field(Signal& signal, uint64_t width, unsigned port)
        : bytes_(reinterpret_cast<uint8_t*>(&signal) + width * port / 8),
          shift_(width * port % 8),
          count_((shift_ + width + 7) / 8),
          mask_(~uint64_t{0} >> (64 - width) << shift_) {}

    uint64_t get() const { return (load() & mask_) >> shift_; }

    void set(uint64_t value) const {
        const uint64_t merged = (load() & ~mask_) | (value << shift_ & mask_);
        for (unsigned i = 0; i < count_; ++i) bytes_[i] = static_cast<uint8_t>(merged >> 8 * i);
    }

private:
    uint64_t load() const {
        uint64_t value = 0;
        for (unsigned i = 0; i < count_; ++i) value |= uint64_t{bytes_[i]} << 8 * i;
        return value;
    }

    uint8_t* bytes_;
    uint64_t shift_, count_, mask_;
};

template <size_t Bytes>
class Data {
public:
    template <typename Signal>
    Data(Signal& signal, unsigned port)
        : bytes_(reinterpret_cast<uint8_t*>(&signal) + Bytes * port) {}

    Word<Bytes> get() const {
        Word<Bytes> word;
        std::memcpy(word.data(), bytes_, Bytes);
        return word;
    }

    void set(const Word<Bytes>& word) const { std::memcpy(bytes_, word.data(), Bytes); }

private:
    uint8_t* bytes_;
};

struct Handshake {
    Bit valid, ready;

    bool fires() const { return valid.high() && ready.high(); }
};

struct AddressPins : Handshake {
    Field id, addr, len, size, burst;
};

template <size_t Bytes>
struct Pins {
    AddressPins aw, ar;
    Handshake w, b, r;
    Data<Bytes> wdata, rdata;
    Bit wlast, rlast;
    Field wstrb, bid, bresp, rid, rresp;
};

}  // namespace axi

// Port `n` of the signals that begin with `bus`. It takes the widths from kWordBytes, kIdWidth and
// kAddrWidth.
// clang-format off
#define AXI_HANDSHAKE(channel, n) {{channel##valid, n}, {channel##ready, n}}
#define AXI_ADDRESS(channel, n)                                                             \
    {AXI_HANDSHAKE(channel, n), {channel##id, kIdWidth, n}, {channel##addr, kAddrWidth, n}, \
     {channel##len, 8, n}, {channel##size, 3, n}, {channel##burst, 2, n}}
#define AXI_PINS(bus, n)                                                                    \
    axi::Pins<kWordBytes>{                                                                  \
        AXI_ADDRESS(bus##aw, n), AXI_ADDRESS(bus##ar, n),                                   \
        AXI_HANDSHAKE(bus##w, n), AXI_HANDSHAKE(bus##b, n), AXI_HANDSHAKE(bus##r, n),       \
        {bus##wdata, n}, {bus##rdata, n}, {bus##wlast, n}, {bus##rlast, n},                 \
        {bus##wstrb, kWordBytes, n}, {bus##bid, kIdWidth, n}, {bus##bresp, 2, n},           \
        {bus##rid, kIdWidth, n}, {bus##rresp, 2, n}}
// clang-format on
