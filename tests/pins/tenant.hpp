// An AXI4 manager on one of the core's ports, with random stalls. It shows the ledger all it sees,
// and takes an error for an answer only if there is a cause for it.
#pragma once

#include <cstdint>
#include <deque>

#include "dice.hpp"
#include "ledger.hpp"
#include "log.hpp"
#include "pins.hpp"
#include "stalls.hpp"

class Tenant {
public:
    Tenant(unsigned port, const AxiPins& pins, Ledger& ledger, Log& log, uint64_t seed);

    // False if the burst has to wait: for room, or for another write to its bytes.
    bool offer(const Burst& burst, unsigned expected = kOkay);
    size_t outstanding() const { return reads_.transfers.size() + writes_.transfers.size(); }
    void shuffle() { stalls_.shuffle(dice_); }

    void drive();
    void sample();

    size_t depth = 6;  // of reads, and of writes

private:
    struct Transfer : Burst {
        unsigned expected;
        uint64_t ticket;        // if OKAY is expected
        uint64_t media_errors;  // before it began
        uint64_t done = 0;      // beats
    };
    using Place = std::deque<Transfer>::iterator;
    struct Queue {
        std::deque<Transfer> transfers;
        size_t addressed = 0;
        bool offered = false;
        uint64_t waited = 0;  // since the last answer
    };

    bool willing(Channel channel) { return stalls_.willing(channel, dice_); }
    void drive_address(Queue& queue, const AddressPins& pins, Channel channel);
    void sample_address(Queue& queue, const AddressPins& pins);
    Place answered(Queue& queue, uint64_t id, uint64_t response);
    void finish(Queue& queue, Place transfer);
    void take_read_beat();
    void take_response();

    unsigned port_;
    AxiPins pins_;
    Ledger& ledger_;
    Log& log_;
    Dice dice_;
    Stalls stalls_;

    Queue reads_, writes_;
    size_t sent_ = 0;  // writes whose data has all gone
    bool w_offered_ = false;
};
