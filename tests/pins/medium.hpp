// An AXI4 subordinate in front of a Store, with random stalls and latencies. A bufferable write is
// answered once reads can see it, and any other only once it is in the cells.
//
// It fails accesses at random, and those to its store's flawed lines. A read that fails carries
// noise, and a write that fails loses some of its bytes, or all.
#pragma once

#include <cstdint>
#include <deque>

#include "dice.hpp"
#include "log.hpp"
#include "stalls.hpp"
#include "store.hpp"

// The addresses of what happened in one cycle, or kNever.
struct MediumEvents {
    uint64_t read = kNever;
    uint64_t addressed = kNever;
    uint64_t stored = kNever;
    uint64_t answered = kNever;
};

class Medium {
public:
    Medium(const char* name, const AxiPins& pins, const uint8_t& awcache, uint64_t base,
           Store& store, Log& log, uint64_t seed);

    // Draws new stalls and latencies. Then one word read, or one write, in `rarity` fails.
    void shuffle(uint64_t rarity = 0);

    void drive();
    MediumEvents sample();

    bool lies = false;  // it takes every write for bufferable

    // A part that wakes late: until so many words have been read or written, reads give `floats_at`
    // in every byte, and writes are answered but lost.
    uint64_t asleep_for = 0;
    uint8_t floats_at = 0xff;
    uint64_t words = 0;  // read or written

    uint64_t chance_errors = 0;

    uint64_t wraps_at = kNever;  // the size of a part that is smaller than the core thinks

private:
    struct Read {
        uint64_t address, words, due;
    };
    struct Answer {
        uint64_t number, address;
        bool early;
        bool by_chance;  // it fails
        unsigned response;
    };

    bool willing(axi::Channel channel) { return stalls_.willing(channel, dice_); }
    unsigned draw_response();
    void offer_read_word();
    bool may_answer(const Answer& answer) const;
    Store::Write* awaiting_data();
    void take_beat();
    uint64_t take_address(const axi::AddressPins& channel);

    const char* name_;
    AxiPins pins_;
    const uint8_t& awcache_;
    uint64_t base_;
    Store& store_;
    Log& log_;
    Dice dice_;
    Stalls stalls_;
    uint64_t latency_, cell_time_, linger_;
    uint64_t rarity_ = 0;

    uint64_t writes_ = 0;
    uint64_t last_visible_ = 0;
    bool r_offered_ = false;
    bool b_offered_ = false;
    std::deque<Read> reads_;
    std::deque<Answer> answers_;
};
