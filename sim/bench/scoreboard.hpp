// Knows what every read may return: the last write acknowledged before the read was issued, or any
// later one that has been issued. Version 0 is what the media were preloaded with.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "line.hpp"
#include "program.hpp"

constexpr uint64_t kPersistentLine = (uint64_t{1} << 63) / kLineBytes;  // the window's first

class Scoreboard {
public:
    // Persistent lines begin with their data from an image, and their versions go on from there.
    void expect_image(uint64_t lines) { restored_.resize(lines); }
    void restore(uint64_t line, const Line& data) { restored_.at(line - kPersistentLine) = data; }

    uint32_t begin_write(uint64_t line) {
        return ++written_.try_emplace(line, versions(line)).first->second.issued;
    }
    void end_write(uint64_t line) { ++written_.at(line).acknowledged; }

    uint32_t begin_read(uint64_t line) const { return versions(line).acknowledged; }

    void end_read(uint64_t line, uint32_t oldest, const Line& data, uint64_t cycle) {
        const uint32_t version = version_of(data);
        restored_reads_ +=
            is_restored(line, data) && version != 0 && data == contents(line, version);
        if (intact(line, data) && version - oldest <= versions(line).issued - oldest) return;
        if (errors_++ != 0) return;
        first_error_ =
            "wrong data from address " + hex(line * kLineBytes) + " at cycle " +
            std::to_string(cycle) + ": expected write " + std::to_string(oldest) +
            " to that line or a later one, got " +
            (intact(line, data) ? "write " + std::to_string(version) : "bytes never written there");
    }

    bool holds(uint64_t line, const Line& data) const {
        return intact(line, data) && version_of(data) == versions(line).acknowledged;
    }

    uint64_t errors() const { return errors_; }
    uint64_t restored_reads() const {
        return restored_reads_;
    }  // of an earlier run's writes to that line

    void throw_first_error() const {
        if (errors_ != 0) throw DesignFailure(first_error_);
    }

private:
    struct Versions {
        uint32_t issued = 0;
        uint32_t acknowledged = 0;
    };

    static uint32_t version_of(const Line& data) { return static_cast<uint32_t>(data[0]); }

    Versions versions(uint64_t line) const {
        if (const auto found = written_.find(line); found != written_.end()) return found->second;
        const uint32_t first = in_image(line) ? version_of(restored_[line - kPersistentLine]) : 0;
        return {first, first};
    }

    bool in_image(uint64_t line) const { return line - kPersistentLine < restored_.size(); }

    bool is_restored(uint64_t line, const Line& data) const {
        return in_image(line) && data == restored_[line - kPersistentLine];
    }

    bool intact(uint64_t line, const Line& data) const {
        return data == contents(line, version_of(data)) || is_restored(line, data);
    }

    std::unordered_map<uint64_t, Versions> written_;  // by line
    std::vector<Line> restored_;
    uint64_t restored_reads_ = 0;
    uint64_t errors_ = 0;
    std::string first_error_;
};
