// What each byte of both windows may hold, from what the tenants have seen and nothing else.
//
// A read may return the last write that was acknowledged before it began, or any later one. A write
// that failed, or that a power cut left unacknowledged, stays possible until its bytes are read or
// written again. A volatile byte that was never written may be anything once, and must then stay
// so. A persistent one is zero.
#pragma once

#include <cstdint>
#include <vector>

#include "bus.hpp"
#include "program.hpp"
#include "setup.hpp"

class Ledger {
public:
    explicit Ledger(const Setup& setup);

    // AXI orders overlapping writes only within a port and an ID.
    bool may_write(unsigned port, const Burst& burst) const;
    bool is_writing(const Burst& range) const;

    // Each begin gives the ticket for the calls that follow.
    uint64_t begin_write(unsigned port, const Burst& burst);
    void end_write(uint64_t ticket, bool failed);
    uint64_t begin_read(const Burst& burst);
    void check(uint64_t ticket, uint64_t address, const Beat& beat);
    void end_read(uint64_t ticket);

    void cut();
    void zero_persistent();

private:
    struct Entry {
        Beat known;
        std::vector<Beat> doubts;

        void settle(const Beat& beat);
    };
    struct Span {
        uint64_t begin, end, began;

        bool overlaps(const Span& other) const { return begin < other.end && other.begin < end; }
    };
    struct Write : Span {
        Burst burst;
        unsigned port;
        uint64_t answered = kNever;
        bool failed = false;
    };

    Entry& entry(uint64_t address);
    void enter(const Write& write, bool doubtful);
    void retire();

    std::vector<Entry> volatile_, persistent_;
    std::vector<Write> writes_;  // kept until no read can miss them any more
    std::vector<Span> reads_;
    uint64_t clock_ = 0;
};
