// A medium's cells, the writes on their way to them, and what a power cut makes of those.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <vector>

#include "bus.hpp"
#include "dice.hpp"
#include "program.hpp"

// Which of a write's changed bytes reach the cells. Mixed draws one of the others for each write.
enum class Tear { None, All, Bytes, Prefix, Suffix, AllButOne, Mixed };
constexpr Tear kTears[] = {Tear::None,   Tear::All,       Tear::Bytes, Tear::Prefix,
                           Tear::Suffix, Tear::AllButOne, Tear::Mixed};

enum class Fill { Zeros, Ones, Noise };
constexpr Fill kFills[] = {Fill::Zeros, Fill::Ones, Fill::Noise};

// What can be wrong with a media line, for good. A blotted one is unreadable until it is written.
enum class Flaw { None, Worn, Unreadable, Dead, Blotted };
constexpr Flaw kFlaws[] = {Flaw::Worn, Flaw::Unreadable, Flaw::Dead, Flaw::Blotted};

// Gives zeros without touching them, so that a large store costs only the pages that are used.
template <typename T>
struct Untouched {
    using value_type = T;
    static T* allocate(size_t count) { return static_cast<T*>(std::calloc(count, sizeof(T))); }
    static void deallocate(T* cells, size_t) { std::free(cells); }
    static void construct(T*) {}
    bool operator==(const Untouched&) const { return true; }
    bool operator!=(const Untouched&) const { return false; }
};

struct Store {
    // Its beats are those that have arrived so far.
    struct Write : Burst {
        uint64_t number = 0;
        uint64_t visible_at = kNever;
        uint64_t durable_at = kNever;
    };

    explicit Store(uint64_t bytes) : cells(bytes) {}

    void fill(uint64_t address, uint64_t bytes, Fill with, Dice& dice) {
        for (uint64_t at = address; at < address + bytes; at += sizeof(uint64_t)) {
            const uint64_t value = with == Fill::Noise  ? dice.roll()
                                   : with == Fill::Ones ? UINT64_MAX
                                                        : 0;
            std::memcpy(&cells[at], &value, sizeof value);
        }
    }

    Flaw flaw_at(uint64_t address) const {
        const auto found = flaws.find(address / kMediaLineBytes);
        return found == flaws.end() ? everywhere : found->second;
    }
    bool fails_reads(uint64_t address) const { return flaw_at(address) > Flaw::Worn; }
    bool fails_writes(uint64_t address) const {
        return flaw_at(address) == Flaw::Worn || flaw_at(address) == Flaw::Dead;
    }

    Word read(uint64_t address, uint64_t now) const {
        Word word;
        std::memcpy(word.data(), &cells[address], kWordBytes);
        for (const Write& write : buffered) {
            if (write.visible_at > now || !write.covers(address)) continue;
            write.beat_at(address).write_to(word.data());
        }
        return word;
    }

    // Moves one write that is due into the cells, and gives its address, or kNever. Only writes
    // that overlap keep their order.
    uint64_t settle(uint64_t now) {
        for (auto write = buffered.begin(); write != buffered.end(); ++write) {
            const auto overlaps = [&](const Write& other) { return other.overlaps(*write); };
            if (write->durable_at > now || std::any_of(buffered.begin(), write, overlaps)) continue;
            const uint64_t address = write->address;
            for (size_t i = 0; i < write->length; ++i) {
                write->beats[i].write_to(&cells[address + i * kWordBytes]);
            }
            if (flaw_at(address) == Flaw::Blotted && write->length == kLineWords) {
                flaws.erase(address / kMediaLineBytes);
            }
            buffered.erase(write);
            return address;
        }
        return kNever;
    }

    // Gives the addresses of the writes that were left neither old nor new.
    std::vector<uint64_t> cut(Tear style, Dice& dice) {
        std::vector<uint64_t> torn;
        for (const Write& write : buffered) {
            const auto drawn = kTears[dice.below(std::size(kTears) - 1)];
            if (tear(write, style == Tear::Mixed ? drawn : style, dice)) {
                torn.push_back(write.address);
            }
        }
        buffered.clear();
        return torn;
    }

    std::vector<uint8_t, Untouched<uint8_t>> cells;
    std::deque<Write> buffered;
    std::map<uint64_t, Flaw> flaws;  // by media line
    Flaw everywhere = Flaw::None;    // else

private:
    bool tear(const Write& write, Tear style, Dice& dice) {
        std::vector<std::pair<uint64_t, uint8_t>> changes;
        for (uint64_t i = 0; i < write.beats.size() * kWordBytes; ++i) {
            const Beat& beat = write.beats[i / kWordBytes];
            const uint8_t value = beat.data[i % kWordBytes];
            if ((beat.strobes >> i % kWordBytes & 1) && value != cells[write.address + i]) {
                changes.emplace_back(write.address + i, value);
            }
        }

        const uint64_t point = dice.below(changes.size());
        const uint64_t share = dice.pick({10, 50, 90});
        size_t landed = 0;
        for (size_t i = 0; i < changes.size(); ++i) {
            if (style == Tear::All || (style == Tear::Bytes && dice.percent(share)) ||
                (style == Tear::Prefix && i < point) || (style == Tear::Suffix && i > point) ||
                (style == Tear::AllButOne && i != point)) {
                cells[changes[i].first] = changes[i].second;
                ++landed;
            }
        }
        return landed != 0 && landed != changes.size();
    }
};
