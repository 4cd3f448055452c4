// An AXI manager on one of the core's ports. It reads and writes whole lines, alone or in aligned
// bursts, has every read checked by the scoreboard, and takes latency at the pins: from ARVALID to
// the last of the data, and from AWVALID to the response. A request that has a time at which it is
// due is timed from then, so that its wait for the port counts too.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <vector>

#include "Vtandem_sim.h"
#include "histogram.hpp"
#include "scoreboard.hpp"

struct Traffic {
    Histogram read_latency;
    Histogram write_latency;
    uint64_t reads = 0;  // lines
    uint64_t writes = 0;
    uint64_t refused = 0;        // requests outside the tenant's range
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
    Tenant(unsigned port, Scoreboard& scoreboard, Traffic& all);

    // From now on DECERR is expected outside these ranges, and only there.
    void confine(Range in_volatile, Range in_persistent) { ranges_ = {in_volatile, in_persistent}; }

    // Writes through different ports have no order. So where they share memory, a line has one
    // writer at a time, as it would behind coherent caches.
    void share_with(const Tenant& other) { sharers_.push_back(&other); }

    bool can_read() const { return !free_ids_.empty(); }
    bool can_write(uint64_t line) const;
    size_t outstanding() const { return kOutstanding - free_ids_.size() + writes_.size(); }

    // `*done`, if given, is set when the data or the response has arrived.
    void read(uint64_t line, unsigned lines, bool* done, uint64_t due = kNever);
    void write(uint64_t line, unsigned lines, bool* done = nullptr, uint64_t due = kNever);

    // Call once a cycle, before the clock edge.
    void step(Vtandem_sim& pins, uint64_t cycle);

    // Throws if a request has been on the bus for more than `patience` cycles.
    void watch(uint64_t cycle, uint64_t patience) const;

    Traffic& traffic() { return own_; }
    const Totals& totals() const { return totals_; }

private:
    struct Request {
        uint64_t line = 0;
        unsigned lines = 0;
        bool allowed = false;
        bool* done = nullptr;
        uint64_t due = kNever;
        uint64_t since = kNever;
        unsigned beats = 0;                         // of its data, so far
        std::array<uint32_t, kLongest> versions{};  // written, or the oldest that may be read

        uint64_t latency(uint64_t cycle) const { return cycle - std::min(due, since); }
    };

    bool allows(uint64_t line) const;
    void send_read(Vtandem_sim& pins, uint64_t cycle);
    void send_write(Vtandem_sim& pins, uint64_t cycle);
    void take_data(const Vtandem_sim& pins, uint64_t cycle);
    void take_acknowledgement(const Vtandem_sim& pins, uint64_t cycle);
    [[noreturn]] void fail(const std::string& what) const;

    unsigned port_;
    Scoreboard& scoreboard_;
    Traffic& all_;
    Traffic own_;
    Totals totals_;
    std::array<Range, 2> ranges_{};
    std::vector<const Tenant*> sharers_;

    std::array<Request, kOutstanding> reads_{};  // by ID
    std::vector<uint8_t> free_ids_;
    std::deque<uint8_t> unsent_reads_;

    std::deque<Request> writes_;  // in the order of issue
    size_t addresses_sent_ = 0;
    size_t words_sent_ = 0;  // writes whose data has all been sent
};
