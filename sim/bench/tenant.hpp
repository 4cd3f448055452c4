// A tenant of `tandem run`. It reads and writes whole lines, alone or in aligned bursts, and takes
// latency at the pins: from ARVALID to the last of the data, and from AWVALID to the response. A
// request that has a time at which it is due is timed from then, so that its wait for the port
// counts too.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "Vtandem_sim.h"
#include "axi_manager.hpp"
#include "contents.hpp"
#include "histogram.hpp"

struct Traffic {
    Histogram read_latency;
    Histogram write_latency;
    uint64_t reads = 0;  // lines
    uint64_t writes = 0;
    uint64_t refused = 0;        // requests outside the tenant's range
    uint64_t failed = 0;         // lines read, and writes, that met poison or a worn-out NVM
    uint64_t read_lateness = 0;  // cycles from when reads were due until they had the port
};

class Tenant {
public:
    static constexpr unsigned kOutstanding = 32;  // reads, and as many writes
    static constexpr unsigned kLongest = 4;       // lines of a burst

    struct Range {
        uint64_t first = 0;  // lines, from the window's start
        uint64_t beyond = UINT64_MAX;
    };
    struct Totals {
        uint64_t reads_offered = 0;
        uint64_t reads_answered = 0;
        uint64_t reads = 0;  // those within its range
        uint64_t lines_read = 0;
        uint64_t lines_written = 0;
    };

    // What it does is added to `all` as well as to its own traffic.
    Tenant(unsigned port, Vtandem_sim& pins, Contents& contents, Traffic& all);

    // From now on DECERR is expected outside these ranges, and only there.
    void confine(Range in_volatile, Range in_persistent) { ranges_ = {in_volatile, in_persistent}; }

    bool can_read() const { return !free_ids_.empty(); }
    size_t outstanding() const { return manager_.reads() + manager_.writes(); }

    // Writes through different ports have no order. So where they share memory, a line has one
    // writer at a time, as it would behind coherent caches.
    bool can_write(uint64_t line) const;

    // `*done`, if given, is set when the data or the response has arrived.
    void read(uint64_t line, unsigned lines, bool* done, uint64_t due = kNever);
    void write(uint64_t line, unsigned lines, bool* done = nullptr, uint64_t due = kNever);

    // Call once a cycle, before the clock edge.
    void step(uint64_t cycle);

    // Throws if a request has been on the bus for more than `patience` cycles.
    void watch(uint64_t cycle, uint64_t patience) const { manager_.watch(cycle, patience); }

    Traffic& traffic() { return own_; }
    const Totals& totals() const { return totals_; }

private:
    struct Note {
        bool* done;
        uint64_t due;
    };
    using Manager = axi::Manager<kLineBytes, Note>;
    using Transfer = Manager::Transfer;
    friend Manager;

    static bool willing(axi::Channel) { return true; }
    void offered(const Transfer& read);
    void answered(const Transfer& transfer, unsigned response, const axi::Beat<kLineBytes>& beat);
    void finished(const Transfer& transfer);

    bool allows(uint64_t line) const;
    uint64_t latency_of(const Transfer& transfer) const {
        return cycle_ - std::min(transfer.note.due, transfer.since);
    }

    Manager manager_;
    Contents& contents_;
    Traffic& all_;
    Traffic own_;
    Totals totals_;
    std::array<Range, 2> ranges_{};
    std::vector<uint8_t> free_ids_;  // of reads
    uint64_t cycle_ = 0;
};
