// An AXI manager on one of the core's ports. It reads and writes whole lines, has every read
// checked by the scoreboard, and takes latency at the pins: from ARVALID to the data.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "Vtandem_sim.h"
#include "histogram.hpp"
#include "scoreboard.hpp"

struct Traffic {
    Histogram read_latency;
    uint64_t writes = 0;
};

class Tenant {
public:
    static constexpr unsigned kOutstanding = 32;  // reads, and as many writes

    Tenant(unsigned port, Scoreboard& scoreboard, Traffic& traffic);

    bool can_read() const { return !free_ids_.empty(); }
    bool can_write() const { return writes_.size() < kOutstanding; }
    size_t outstanding() const { return kOutstanding - free_ids_.size() + writes_.size(); }

    // `*done`, if given, is set when the data has arrived.
    void read(uint64_t line, bool* done);
    void write(uint64_t line);

    // Call once a cycle, before the clock edge.
    void step(Vtandem_sim& pins, uint64_t cycle);

    // Throws if a request has been on the bus for more than `patience` cycles.
    void watch(uint64_t cycle, uint64_t patience) const;

private:
    struct Read {
        uint64_t line = 0;
        uint64_t since = kNever;
        uint32_t oldest_version = 0;
        bool* done = nullptr;
    };
    struct Write {
        uint64_t line = 0;
        uint64_t since = kNever;
        uint32_t version = 0;
    };

    void send_read(Vtandem_sim& pins, uint64_t cycle);
    void send_write(Vtandem_sim& pins, uint64_t cycle);
    void take_data(const Vtandem_sim& pins, uint64_t cycle);
    void take_acknowledgement(const Vtandem_sim& pins);
    [[noreturn]] void fail(const std::string& what) const;

    unsigned port_;
    Scoreboard& scoreboard_;
    Traffic& traffic_;

    std::array<Read, kOutstanding> reads_{};  // by ID
    std::vector<uint8_t> free_ids_;
    std::deque<uint8_t> unsent_reads_;

    std::deque<Write> writes_;  // in the order of issue
    size_t addresses_sent_ = 0;
    size_t words_sent_ = 0;
};
