// The PHY and the DDR4 chips behind LiteDRAM's DFI. LiteDRAM keeps the timing; this keeps the open
// rows and moves the data, with the latencies of LiteDRAM's own model PHY.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "litedram_config.hpp"
#include "sparse_memory.hpp"

class DfiModel {
public:
    static constexpr unsigned kColumnBits = 7;  // of a line's address, which is row, bank, column
    static constexpr unsigned kBankBits = 4;

    SparseMemory& cells() { return cells_; }
    uint64_t lines_read() const { return lines_read_; }
    uint64_t lines_written() const { return lines_written_; }
    // Reads and writes that needed no activate of their own: all but the first to an open row.
    uint64_t row_hits() const { return row_hits_; }

    // Each cycle, call `drive` and then, once the write data has settled, `sample`.
    template <typename Pins>
    void drive(Pins& pins) {
        auto& data = reads_[now_ % kSlots];
        if (data) put(pins.dfi_rddata.data(), *data);
        data.reset();
    }

    template <typename Pins>
    void sample(const Pins& pins) {
        for (unsigned phase = 0; phase < 4; ++phase) decode(pins.dfi_commands[phase]);
        if (const auto line = std::exchange(writes_[now_ % kSlots], std::nullopt)) {
            cells_.write(*line, get(pins.dfi_wrdata.data()), ~pins.dfi_wrmask);
        }
        ++now_;
    }

private:
    // CS, RAS, CAS and WE, active low.
    enum Command : unsigned { kActivate = 0b0011, kWrite = 0b0100, kRead = 0b0101 };
    static constexpr unsigned kSlots = 16;
    static_assert(kDfiReadLatency < kSlots && kDfiWriteLatency < kSlots);

    void decode(uint32_t word) {
        const unsigned command = word & 0xf;
        const unsigned bank = word >> 4 & 0xf;
        const unsigned address = word >> 8;
        if (command == kActivate) {
            rows_[bank] = address;
            row_used_[bank] = false;
        } else if (command == kWrite || command == kRead) {
            row_hits_ += std::exchange(row_used_[bank], true);
            const unsigned column = address >> 3 & ((1u << kColumnBits) - 1);  // bursts of 8
            const uint64_t line = (rows_[bank] << kBankBits | bank) << kColumnBits | column;
            if (command == kWrite) {
                writes_[(now_ + kDfiWriteLatency) % kSlots] = line;
                ++lines_written_;
            } else {
                reads_[(now_ + kDfiReadLatency) % kSlots] = cells_.at(line);
                ++lines_read_;
            }
        }
    }

    SparseMemory cells_{"DRAM"};
    std::array<uint64_t, 1 << kBankBits> rows_{};
    std::array<bool, 1 << kBankBits> row_used_{};
    std::array<std::optional<Line>, kSlots> reads_{};
    std::array<std::optional<uint64_t>, kSlots> writes_{};
    uint64_t now_ = 0;
    uint64_t lines_read_ = 0;
    uint64_t lines_written_ = 0;
    uint64_t row_hits_ = 0;
};
