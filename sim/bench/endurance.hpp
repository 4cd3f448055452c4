// The writes that each line of the NVM survives. They are normally distributed, but no line has
// less than a hundredth of the mean. A seed gives the same lines on any machine.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

// SplitMix64's finalizer.
inline uint64_t mixed(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

struct Endurance {
    static constexpr double kForever = std::numeric_limits<double>::infinity();

    bool wears() const { return mean != kForever; }
    double least() const { return spread == 0 ? mean : std::max(mean / 100, 2.0); }

    // By the Box-Muller transform.
    double of(uint64_t line) const {
        if (spread == 0 || !wears()) return mean;
        const uint64_t bits = mixed(seed + line * 0x9e3779b97f4a7c15);
        const double radius =
            std::sqrt(-2 * std::log(static_cast<double>((bits >> 32) + 1) / 0x1p32));
        const double angle = 2 * M_PI * static_cast<double>(bits & UINT32_MAX) / 0x1p32;
        return std::max(std::round(mean * (1 + spread * radius * std::cos(angle))), least());
    }

    double mean = kForever;
    double spread = 0;  // the standard deviation, as a share of the mean
    uint64_t seed = 0;
};
