// What each byte of memory may hold, from what the tenants have seen and nothing else. Every C++
// bench checks its reads here.
//
// A read may return the last write that was acknowledged before it began, or any later one. A write
// that failed, or that a power cut left unacknowledged, stays possible until its bytes are read or
// written again. Host memory is spent only on the words that are written or in flight.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "axi.hpp"
#include "program.hpp"

template <size_t Bytes>
class Scoreboard {
public:
    using Word = axi::Word<Bytes>;
    using Beat = axi::Beat<Bytes>;
    using Burst = axi::Burst<Bytes>;
    using Contents = std::function<Word(uint64_t address)>;

    // A word holds `initial` until it is written.
    explicit Scoreboard(Contents initial = [](uint64_t) { return Word{}; })
        : initial_(std::move(initial)) {}

    // AXI orders overlapping writes only within a port and an ID.
    bool may_write(unsigned port, const Burst& burst) const {
        for (uint64_t at = burst.begin(); at != burst.end(); at += Bytes) {
            const auto found = open_.find(at);
            if (found == open_.end()) continue;
            for (const Write& write : found->second.writes) {
                if (write.answered == kNever && (write.port != port || write.id != burst.id)) {
                    return false;
                }
            }
        }
        return true;
    }

    // The word once all writes that have begun are done.
    Word newest(uint64_t address) const {
        Word word = settled(address);
        if (const auto found = open_.find(address); found != open_.end()) {
            for (const Write& write : found->second.writes) write.beat.write_to(word.data());
        }
        return word;
    }

    // Each begin gives the ticket for the calls that follow.
    uint64_t begin_write(unsigned port, const Burst& burst) {
        ++clock_;
        for (uint64_t n = 0; n < burst.length; ++n) {
            open_[burst.word_of(n)].writes.push_back({burst.beats[n], port, burst.id, clock_});
        }
        return clock_;
    }

    void end_write(uint64_t ticket, const Burst& burst, bool failed) {
        ++clock_;
        close(burst, [&](Open& word) {
            for (Write& write : word.writes) {
                if (write.began != ticket) continue;
                write.answered = clock_;
                write.failed = failed;
            }
        });
    }

    uint64_t begin_read(const Burst& burst) {
        ++clock_;
        for (uint64_t at = burst.begin(); at != burst.end(); at += Bytes) {
            open_[at].reads.push_back(clock_);
        }
        return clock_;
    }

    // Counts an error unless the strobed bytes are possible.
    void check(uint64_t ticket, uint64_t address, const Beat& read, uint64_t cycle) {
        Open& word = open_.at(address);
        axi::Mask right = Beat{settled(address), Beat::kWhole}.matches(read.data), changing = 0;
        for (const Beat& doubt : word.doubts) right |= doubt.matches(read.data);
        for (const Write& write : word.writes) {
            if (write.answered < ticket && !write.failed) right &= ~write.beat.strobes;
            right |= write.beat.matches(read.data);
            changing |= write.beat.strobes;
        }

        if (const axi::Mask wrong = ~right & read.strobes) {
            if (errors_++ != 0) return;
            first_error_ = "wrong data from address " + hex(address) + " at cycle " +
                           std::to_string(cycle) + ", in the bytes of the mask " + hex(wrong);
        } else if (!word.doubts.empty()) {
            settle(address, word, {read.data, ~changing & read.strobes});
        }
    }

    void end_read(uint64_t ticket, const Burst& burst) {
        close(burst, [ticket](Open& word) {
            word.reads.erase(std::find(word.reads.begin(), word.reads.end(), ticket));
        });
    }

    // The power fails, and nothing in flight is ever answered.
    void cut() {
        for (auto each = open_.begin(); each != open_.end();) {
            each->second.reads.clear();
            for (Write& write : each->second.writes) {
                write.failed |= write.answered == kNever;
                write.answered = clock_;
            }
            each = retire(each);
        }
    }

    // These words hold their initial contents again. None may be in flight.
    void forget(uint64_t base, uint64_t bytes) {
        const auto erase = [=](auto& words) {
            for (auto each = words.begin(); each != words.end();) {
                each = each->first - base < bytes ? words.erase(each) : std::next(each);
            }
        };
        erase(settled_);
        erase(open_);
    }

    uint64_t errors() const { return errors_; }

    void throw_first_error() const {
        if (errors_ != 0) throw DesignFailure(first_error_);
    }

private:
    struct Write {
        Beat beat;
        unsigned port, id;
        uint64_t began;
        uint64_t answered = kNever;
        bool failed = false;
    };

    // A word that is in flight or in doubt. The reads are their tickets, and all are oldest first.
    struct Open {
        std::vector<uint64_t> reads;
        std::vector<Write> writes;  // kept until no read can miss them any more
        std::vector<Beat> doubts;
    };
    using Place = typename std::unordered_map<uint64_t, Open>::iterator;

    Word settled(uint64_t address) const {
        const auto found = settled_.find(address);
        return found != settled_.end() ? found->second : initial_(address);
    }

    void settle(uint64_t address, Open& word, const Beat& beat) {
        Word data = beat.data;
        if (beat.strobes != Beat::kWhole) beat.write_to((data = settled(address)).data());
        settled_[address] = data;
        for (Beat& doubt : word.doubts) doubt.strobes &= ~beat.strobes;
        while (!word.doubts.empty() && word.doubts.back().strobes == 0) word.doubts.pop_back();
    }

    template <typename Change>
    void close(const Burst& burst, Change change) {
        for (uint64_t at = burst.begin(); at != burst.end(); at += Bytes) {
            const Place place = open_.find(at);
            change(place->second);
            retire(place);
        }
    }

    // Gives the place after this one.
    Place retire(Place place) {
        auto& [address, word] = *place;
        const uint64_t oldest_read = word.reads.empty() ? kNever : word.reads.front();
        auto write = word.writes.begin();
        for (; write != word.writes.end() && write->answered < oldest_read; ++write) {
            if (write->failed) {
                word.doubts.push_back(write->beat);
            } else {
                settle(address, word, write->beat);
            }
        }
        word.writes.erase(word.writes.begin(), write);
        const bool closed = word.reads.empty() && word.writes.empty() && word.doubts.empty();
        return closed ? open_.erase(place) : std::next(place);
    }

    Contents initial_;
    std::unordered_map<uint64_t, Word> settled_;  // these two by address
    std::unordered_map<uint64_t, Open> open_;
    uint64_t clock_ = 0;
    uint64_t errors_ = 0;
    std::string first_error_;
};
