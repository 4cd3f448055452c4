// A tenant with random stalls. It takes an error for an answer only if there is a cause for it.
#pragma once

#include <cstdint>
#include <functional>

#include "axi_manager.hpp"
#include "bus.hpp"
#include "dice.hpp"
#include "log.hpp"
#include "stalls.hpp"

class Tenant {
public:
    Tenant(unsigned port, const AxiPins& pins, Scoreboard<kWordBytes>& scoreboard, Log& log,
           uint64_t seed)
        : manager_(port, pins, scoreboard), log_(log), dice_(seed), stalls_(dice_) {}

    // False if the burst has to wait: for room, or for another write to its bytes.
    bool offer(const Burst& burst, unsigned expected = kOkay) {
        const bool read = burst.beats.empty();
        if ((read ? manager_.reads() : manager_.writes()) >= depth) return false;
        if (!read && !manager_.may_write(burst)) return false;
        if (log_.stopped) expected = kSlverr;
        manager_.push(burst, expected == kOkay, {expected, log_.media_errors});
        return true;
    }

    size_t outstanding() const { return manager_.reads() + manager_.writes(); }
    void shuffle() { stalls_.shuffle(dice_); }

    void drive() { manager_.drive(*this, log_.cycle); }

    void sample() {
        manager_.sample(*this, log_.cycle);
        manager_.watch(log_.cycle, kPatience);
    }

    size_t depth = 6;  // of reads, and of writes

    // Whether bad lines explain an error of a write, or of a read at that address.
    std::function<bool(uint64_t address, bool read)> excused;

private:
    static constexpr uint64_t kPatience = 1'000'000;

    struct Note {
        unsigned expected;
        uint64_t media_errors;  // before it began
    };
    using Manager = axi::Manager<kWordBytes, Note>;
    friend Manager;

    bool willing(axi::Channel channel) { return stalls_.willing(channel, dice_); }
    static void offered(const Manager::Transfer&) {}
    void finished(const Manager::Transfer&) { ++log_.answers; }

    void answered(const Manager::Transfer& transfer, unsigned response, const Beat& beat) {
        const bool erred = transfer.allowed && log_.media_errors != transfer.note.media_errors;
        const uint64_t address = transfer.word_of(transfer.is_read() ? transfer.done : 0);
        if (response != transfer.note.expected &&
            !(response == kSlverr &&
              (erred || log_.stopped ||
               (transfer.allowed && excused(address, transfer.is_read()))))) {
            manager_.refuse(transfer, response);
        }
        log_.slave_errors += response == kSlverr;
        log_.note(transfer.address ^ response);
        log_.note(beat);
        log_.checked_words += transfer.is_read() && response == kOkay;
    }

    Manager manager_;
    Log& log_;
    Dice dice_;
    Stalls stalls_;
};
