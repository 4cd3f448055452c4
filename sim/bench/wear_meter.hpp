// Measures wear where it happens: it counts the emulator's cell writes by line and by cause. It
// follows the gap records and the notes as they reach the medium, to know whose data each line
// holds. A line that has had its endurance fails further writes.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <utility>

#include "endurance.hpp"
#include "nvm_format.hpp"

class WearMeter {
public:
    enum Cause : uint8_t { kHost, kSwap, kGapMove, kRecord, kCauses };

    using Writes = std::unordered_map<uint64_t, uint64_t>;

    // The writes of hosts and swaps, by the place in the permuted data that they were for.
    struct Demand {
        Writes by_place;
        uint64_t total = 0;
        uint64_t cycles = 0;
    };

    struct Counts {
        std::array<uint64_t, kCauses> by_cause{};
        Writes by_line;
        Demand demand;
        std::array<Demand, 2> earlier;  // at the last two powers of two of its total, oldest first
        uint64_t most = 0;              // on one slot
        uint64_t most_on_a_record = 0;
    };

    WearMeter(NvmFormat format, const Endurance& endurance)
        : format_(std::move(format)), endurance_(endurance) {}

    // Whether a write to that address fails. The first to do so without a spare left ends the run,
    // so no other line wears out after it.
    bool fails(uint64_t address) {
        const uint64_t line = address / format_.line_bytes;
        if (worn_out_) return line == *worn_out_;
        if (static_cast<double>(most_ever_) < endurance_.least()) return false;
        if (static_cast<double>(ever_[line]) < endurance_.of(line)) return false;
        if (format_.spares_used == format_.spares) worn_out_ = line;
        return true;
    }

    // The store has been given 64 bytes, which reach the cells now or later unless they `fail`.
    void buffered(uint64_t address, const Line& data, Cause cause, bool fail) {
        const uint64_t line = own_line(address);
        if (!format_.is_slot(line)) {
            if (!fail) format_.follow(address, data);
        } else if (cause == kGapMove) {
            slots_[line].copying = true;
        } else {
            Slot& slot = slots_[line];
            slot.cause = cause;
            slot.place = format_.place_in(line).value_or(slot.place);
        }
    }

    void cells_written(uint64_t address) {
        const uint64_t held = address / format_.line_bytes, line = own_line(address);
        const uint64_t wear = ++counts_.by_line[held];
        most_ever_ = std::max(most_ever_, ++ever_[held]);
        if (!format_.is_slot(line)) {
            ++counts_.by_cause[kRecord];
            if (line != 0) counts_.most_on_a_record = std::max(counts_.most_on_a_record, wear);
            return;
        }
        counts_.most = std::max(counts_.most, wear);
        Slot& slot = slots_[line];
        if (std::exchange(slot.copying, false)) {
            ++counts_.by_cause[kGapMove];
        } else {
            ++counts_.by_cause[slot.cause];
            Demand& demand = counts_.demand;
            ++demand.by_place[slot.place];
            ++demand.total;
            if ((demand.total & (demand.total - 1)) == 0) {
                counts_.earlier[0] = std::exchange(counts_.earlier[1], demand);
            }
        }
    }

    void tick() { ++counts_.demand.cycles; }
    void restart() { counts_ = {}; }
    const Counts& counts() const { return counts_; }
    const NvmFormat& format() const { return format_; }
    const Endurance& endurance() const { return endurance_; }
    bool worn_out() const { return worn_out_.has_value(); }

private:
    // The slot or ring line that an address holds, or else 0.
    uint64_t own_line(uint64_t address) const {
        return format_.stands_for(address / format_.line_bytes).value_or(0);
    }

    // A line that a swap and a host both wrote in one buffer counts for the later.
    struct Slot {
        uint64_t place = 0;
        Cause cause = kHost;
        bool copying = false;
    };

    NvmFormat format_;
    std::unordered_map<uint64_t, Slot> slots_;
    Counts counts_;

    Endurance endurance_;
    Writes ever_;  // by line, with the warm-up
    uint64_t most_ever_ = 0;
    std::optional<uint64_t> worn_out_;  // the line that found no spare
};
