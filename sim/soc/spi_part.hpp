// An MR25H40 or an MB85RS4MT at its pins, with its cells in a file that outlives the process. The
// file is as large as the part, which is also the format of an NVM image.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <stdexcept>

class SpiPart {
public:
    // The FRAM is taken to clear its write enable latch after a write; the MRAM keeps it.
    SpiPart(int descriptor, bool is_fram, double cycle_ns)
        : bytes_(static_cast<uint32_t>(lseek(descriptor, 0, SEEK_END))),
          cells_(static_cast<uint8_t*>(
              mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0))),
          is_fram_(is_fram),
          cycle_ns_(cycle_ns) {
        if (cells_ == MAP_FAILED) throw std::runtime_error("cannot map the SPI part's file");
    }
    ~SpiPart() { munmap(cells_, bytes_); }
    SpiPart(const SpiPart&) = delete;
    SpiPart& operator=(const SpiPart&) = delete;

    // One cycle. Returns MISO, which is pulled up while the part does not drive it.
    bool tick(bool cs_n, bool sck, bool mosi) {
        now_ns_ += cycle_ns_;
        if (cs_n != cs_n_) cs_n ? deselect() : select();
        if (!cs_n && sck != sck_) {
            require(now_ns_ - clocked_ns_ >= kHalfPeriodNs, "SCK is faster than 40 MHz");
            clocked_ns_ = now_ns_;
            if (sck) sample(mosi);
            if (!sck) miso_ = outgoing_ >> (7 - bits_ % 8) & 1;
        }
        cs_n_ = cs_n;
        sck_ = sck;
        return cs_n || miso_;
    }

private:
    enum : uint8_t { kWrite = 2, kRead = 3, kDisable = 4, kStatus = 5, kEnable = 6, kWake = 0xAB };
    static constexpr double kPowerUpNs = 400e3, kDeselectNs = 40, kHalfPeriodNs = 11;

    static void require(bool rule, const char* breach) {
        if (!rule) throw std::runtime_error(breach);
    }

    void select() {
        require(now_ns_ >= kPowerUpNs, "the SPI part was selected during its power-up");
        require(now_ns_ - deselected_ns_ >= kDeselectNs, "CS was high for less than 40 ns");
        bits_ = command_ = 0;
        outgoing_ = 0xFF;
        miso_ = true;
    }

    void deselect() {
        deselected_ns_ = now_ns_;
        if (bits_ == 8 && (command_ == kEnable || command_ == kDisable)) {
            enabled_ = command_ == kEnable;
        }
        if (command_ == kWrite && is_fram_) enabled_ = false;
    }

    void sample(bool mosi) {
        incoming_ = static_cast<uint8_t>(incoming_ << 1 | mosi);
        if (++bits_ % 8) return;
        if (bits_ == 8) {
            command_ = incoming_;
            const bool known = command_ >= kWrite && command_ <= kEnable;
            require(known || (command_ == kWake && !is_fram_), "the SPI part has no such command");
        }
        if (bits_ > 8 && bits_ <= 32) address_ = address_ << 8 | incoming_;
        if (command_ == kStatus) outgoing_ = enabled_ ? 2 : 0;
        if (command_ == kRead && bits_ >= 32) outgoing_ = cells_[address_++ % bytes_];
        if (command_ == kWrite && bits_ > 32 && enabled_) cells_[address_++ % bytes_] = incoming_;
    }

    uint32_t bytes_;
    uint8_t* cells_;
    bool is_fram_, cs_n_ = true, sck_ = false, miso_ = true, enabled_ = false;
    double cycle_ns_, now_ns_ = 0, clocked_ns_ = 0, deselected_ns_ = 0;
    uint32_t bits_ = 0, address_ = 0;
    uint8_t command_ = 0, incoming_ = 0, outgoing_ = 0xFF;
};
