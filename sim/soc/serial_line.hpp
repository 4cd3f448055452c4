// The far end of the SoC's UART, at its pins: 8 bits, no parity, one stop bit, to a file
// descriptor.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <deque>

class SerialLine {
public:
    SerialLine(int descriptor, unsigned bit_cycles)
        : descriptor_(descriptor), bit_cycles_(bit_cycles) {}

    // One cycle. Takes the SoC's TX, and returns its RX.
    bool tick(bool tx) {
        listen(tx);
        if (++cycles_ % kPollCycles == 0) exchange();
        return talk();
    }

private:
    static constexpr unsigned kFrameBits = 10, kPollCycles = 512;

    void listen(bool tx) {
        if (heard_ == 0 && tx) return;
        if (++heard_ % bit_cycles_ != bit_cycles_ / 2) return;
        if (heard_ / bit_cycles_ < kFrameBits - 1) {
            incoming_ = static_cast<uint8_t>(incoming_ >> 1 | tx << 7);
            return;
        }
        // As on a wire, what nobody takes is lost.
        [[maybe_unused]] const auto written = write(descriptor_, &incoming_, 1);
        heard_ = 0;
    }

    void exchange() {
        uint8_t bytes[64];
        if (outgoing_.size() >= sizeof bytes) return;
        const auto count = read(descriptor_, bytes, sizeof bytes);
        if (count > 0) outgoing_.insert(outgoing_.end(), bytes, bytes + count);
    }

    bool talk() {
        if (outgoing_.empty()) return true;
        const unsigned frame = 1u << (kFrameBits - 1) | unsigned{outgoing_.front()} << 1;
        const bool level = frame >> said_ / bit_cycles_ & 1;
        if (++said_ == kFrameBits * bit_cycles_) {
            outgoing_.pop_front();
            said_ = 0;
        }
        return level;
    }

    int descriptor_;
    unsigned bit_cycles_, cycles_ = 0, heard_ = 0, said_ = 0;
    uint8_t incoming_ = 0;
    std::deque<uint8_t> outgoing_;
};
