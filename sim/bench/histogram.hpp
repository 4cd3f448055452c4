// Latency percentiles, in bounded memory. They are exact up to a million cycles. Beyond that, which
// takes a paused tenant or an open loop's backlog, they are rounded up by at most a thousandth.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

class Histogram {
public:
    void add(uint64_t value) {
        if (value < kExact) {
            if (value >= counts_.size()) counts_.resize(value + 1);
            ++counts_[value];
        } else {
            ++beyond_[rounded_up(value, 11)];
        }
        ++samples_;
        sum_ += value;
        most_ = std::max(most_, value);
    }

    uint64_t samples() const { return samples_; }
    uint64_t sum() const { return sum_; }

    // The least value that at least this many thousandths of the samples do not exceed.
    uint64_t per_mille(uint64_t share) const {
        uint64_t seen = 0, found = 0;
        each([&](uint64_t value, uint64_t count) {
            if (seen == 0 || seen * 1000 < samples_ * share) found = value;
            seen += count;
        });
        return found;
    }

    // The samples in steps of at most an eighth, each step by its greatest value.
    std::map<uint64_t, uint64_t> coarse() const {
        std::map<uint64_t, uint64_t> steps;
        each([&](uint64_t value, uint64_t count) {
            steps[std::min(rounded_up(value, 4), most_)] += count;
        });
        return steps;
    }

private:
    static constexpr uint64_t kExact = 1 << 20;

    static uint64_t rounded_up(uint64_t value, int significant_bits) {
        const int dropped = std::max(64 - __builtin_clzll(value | 1) - significant_bits, 0);
        return value | ((uint64_t{1} << dropped) - 1);
    }

    template <typename Visit>
    void each(Visit visit) const {
        for (uint64_t value = 0; value < counts_.size(); ++value) {
            if (counts_[value] != 0) visit(value, counts_[value]);
        }
        for (const auto& [value, count] : beyond_) visit(std::min(value, most_), count);
    }

    std::vector<uint64_t> counts_;
    std::map<uint64_t, uint64_t> beyond_;
    uint64_t samples_ = 0;
    uint64_t sum_ = 0;
    uint64_t most_ = 0;
};
