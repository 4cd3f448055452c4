// When a partner of the core is willing to move: mostly, sometimes, or not at all for a while.
#pragma once

#include <cstdint>

#include "dice.hpp"

class Stalls {
public:
    explicit Stalls(Dice& dice) : percent_(dice.pick({0, 0, 10, 40})) {}

    void shuffle(Dice& dice) {
        percent_ = dice.pick({0, 0, 0, 0, 10, 40});
        standstills_ = dice.percent(15);
    }

    // Each channel has its own standstills.
    bool willing(unsigned channel, Dice& dice) {
        if (standstills_ && still_[channel] == 0 && dice.below(300) == 0) {
            still_[channel] = dice.below(200);
        }
        if (still_[channel] == 0) return percent_ == 0 || !dice.percent(percent_);
        --still_[channel];
        return false;
    }

private:
    uint64_t percent_;
    bool standstills_ = false;
    uint64_t still_[5] = {};
};
