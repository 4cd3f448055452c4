// The bench's only source of chance, so that a seed replays a run on any machine.
#pragma once

#include <cstdint>
#include <initializer_list>

class Dice {
public:
    explicit Dice(uint64_t seed) : state_(seed) {}

    // SplitMix64.
    uint64_t roll() {
        uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        return z ^ z >> 31;
    }

    uint8_t byte() { return static_cast<uint8_t>(roll()); }
    uint64_t below(uint64_t limit) { return (roll() >> 32) * limit >> 32; }
    uint64_t between(uint64_t least, uint64_t most) { return least + below(most - least + 1); }
    bool percent(uint64_t chance) { return below(100) < chance; }

    uint64_t pick(std::initializer_list<uint64_t> choices) {
        return choices.begin()[below(choices.size())];
    }

private:
    uint64_t state_;
};
