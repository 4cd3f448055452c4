// Knows what every read may return: the last write acknowledged before the read was issued, or any
// later one that has been issued. Version 0 is what the media were preloaded with.
#pragma once

#include <string>
#include <vector>

#include "line.hpp"
#include "program.hpp"

class Scoreboard {
public:
    void cover(uint64_t lines) { versions_.resize(lines); }

    uint32_t begin_write(uint64_t line) { return ++versions_.at(line).issued; }
    void end_write(uint64_t line) { ++versions_[line].acknowledged; }

    uint32_t begin_read(uint64_t line) const { return versions_.at(line).acknowledged; }

    void end_read(uint64_t line, uint32_t oldest, const Line& data, uint64_t cycle) {
        const auto version = static_cast<uint32_t>(data[0]);
        const uint32_t newest = versions_[line].issued;
        const bool intact = data == contents(line, version);
        if (intact && version - oldest <= newest - oldest) return;
        if (errors_++ != 0) return;
        first_error_ = "wrong data from address " + hex(line * kLineBytes) + " at cycle " +
                       std::to_string(cycle) + ": expected write " + std::to_string(oldest) +
                       " to that line or a later one, got " +
                       (intact ? "write " + std::to_string(version) : "bytes never written there");
    }

    uint64_t errors() const { return errors_; }
    const std::string& first_error() const { return first_error_; }

private:
    struct Versions {
        uint32_t issued = 0;
        uint32_t acknowledged = 0;
    };

    std::vector<Versions> versions_;
    uint64_t errors_ = 0;
    std::string first_error_;
};
