// Software that meddles with a running core: policies, swaps, pins, limits, the scheduler, drains,
// and writes of noise to any register. None of that may harm the data.
#pragma once

#include <cstdint>

#include "board.hpp"
#include "traffic.hpp"

class Software {
public:
    Software(Board& board, uint64_t& writes);

    // These two need idle tenants. The ranges hold for a phase, under the lock.
    void begin_phase();
    uint64_t swaps();

    void step(Traffic& traffic);
    void end_phase();  // lifts all that could hold a request back for ever
    void drain();

    Ranges ranges;

private:
    void write(uint64_t offset, uint64_t value, uint64_t strobes = 0xf);
    void confine(bool at_random);
    void choose_policy();
    void order_swap(Traffic& traffic);
    void restrain();
    void tune_scheduler();
    void tune_emulator();
    uint64_t any_register();
    void write_noise();

    Board& board_;
    Dice& dice_;
    uint64_t& writes_;
    uint64_t pace_ = 0;  // the mean of the cycles between two acts
    bool restrains_ = false, confined_ = false;
    uint64_t drain_until_ = kNever;
};
