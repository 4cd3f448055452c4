// How the numbers of one column go on, which tells a time from a gap, and a flag from an address.
#pragma once

#include <algorithm>
#include <cstdint>

class Trend {
public:
    static constexpr uint64_t kEvidence = 8;  // fewer numbers may look like anything by chance

    void add(uint64_t value) {
        if (count_ != 0) {
            rises_ += value > last_;
            falls_ += value < last_;
            behind_ += value < most_;
            peaks_ += value > most_;
            varies_after_first_ |= count_ > 1 && value != last_;
        }
        ++count_;
        least_ = std::min(least_, value);
        most_ = std::max(most_, value);
        last_ = value;
    }

    uint64_t count() const { return count_; }
    uint64_t least() const { return least_; }
    uint64_t most() const { return most_; }

    // Times keep reaching new heights. The more are out of order, the more it takes to see that.
    bool is_like_times() const {
        return (peaks_ + 1 >= kEvidence && 4 * behind_ <= count_) ||
               (peaks_ >= 3 * kEvidence && 4 * peaks_ >= count_);
    }

    // Gaps often fall, or are all the same but for the first. Zeros mean the same either way.
    bool is_like_gaps() const {
        const bool constant = count_ > 3 ? !varies_after_first_ : count_ > 1 && least_ == most_;
        return (constant && last_ != 0) || 4 * falls_ > rises_;
    }

private:
    uint64_t count_ = 0;
    uint64_t least_ = UINT64_MAX;
    uint64_t most_ = 0;
    uint64_t last_ = 0;
    uint64_t rises_ = 0;
    uint64_t falls_ = 0;
    uint64_t behind_ = 0;  // lower than any one before
    uint64_t peaks_ = 0;   // higher than all before
    bool varies_after_first_ = false;
};
