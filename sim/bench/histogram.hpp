// Exact latency percentiles. Its size follows the longest latency, which the watchdog bounds.
#pragma once

#include <cstdint>
#include <vector>

class Histogram {
public:
    void add(uint64_t value) {
        if (value >= counts_.size()) counts_.resize(value + 1);
        ++counts_[value];
        ++samples_;
        sum_ += value;
    }

    uint64_t samples() const { return samples_; }
    uint64_t sum() const { return sum_; }

    // The least value that at least this many thousandths of the samples do not exceed.
    uint64_t per_mille(uint64_t share) const {
        uint64_t seen = 0;
        for (uint64_t value = 0; value < counts_.size(); ++value) {
            seen += counts_[value];
            if (seen != 0 && seen * 1000 >= samples_ * share) return value;
        }
        return 0;
    }

private:
    std::vector<uint64_t> counts_;
    uint64_t samples_ = 0;
    uint64_t sum_ = 0;
};
