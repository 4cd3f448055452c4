#include "ledger.hpp"

#include <algorithm>
#include <bitset>
#include <string>

namespace {

Mask matches(const Beat& beat, const Word& data) {
    if (beat.data == data) return beat.strobes;
    Mask same = 0;
    for (unsigned i = 0; i < kWordBytes; ++i) same |= Mask{beat.data[i] == data[i]} << i;
    return same & beat.strobes;
}

}  // namespace

Ledger::Ledger(const Setup& setup)
    : volatile_(setup.volatile_pages() * kPageBytes / kWordBytes),
      persistent_(setup.persistent_pages() * kPageBytes / kWordBytes) {}

bool Ledger::may_write(unsigned port, const Burst& burst) const {
    const Span span{burst.begin(), burst.end(), 0};
    return std::none_of(writes_.begin(), writes_.end(), [&](const Write& write) {
        return write.overlaps(span) && write.answered == kNever &&
               (write.port != port || write.burst.id != burst.id);
    });
}

bool Ledger::is_writing(const Burst& range) const { return !may_write(kPorts, range); }

uint64_t Ledger::begin_write(unsigned port, const Burst& burst) {
    writes_.push_back({{burst.begin(), burst.end(), ++clock_}, burst, port});
    return clock_;
}

void Ledger::end_write(uint64_t ticket, bool failed) {
    for (Write& write : writes_) {
        if (write.began != ticket) continue;
        write.answered = ++clock_;
        write.failed = failed;
    }
    retire();
}

uint64_t Ledger::begin_read(const Burst& burst) {
    reads_.push_back({burst.begin(), burst.end(), ++clock_});
    return clock_;
}

void Ledger::check(uint64_t ticket, uint64_t address, const Beat& read) {
    Entry& word = entry(address);
    Mask right = ~word.known.strobes | matches(word.known, read.data);
    for (const Beat& doubt : word.doubts) right |= matches(doubt, read.data);

    Mask changing = 0;
    for (const Write& write : writes_) {
        if (address < write.begin || address >= write.end) continue;
        for (uint64_t n = 0; n < write.burst.length; ++n) {
            if (word_of(write.burst.address_of(n)) != address) continue;
            const Beat& beat = write.burst.beats[n];
            if (write.answered < ticket && !write.failed) right &= ~beat.strobes;
            right |= matches(beat, read.data);
            changing |= beat.strobes;
        }
    }

    if (const Mask wrong = ~right & read.strobes) {
        throw DesignFailure("lost " + std::to_string(std::bitset<kWordBytes>(wrong).count()) +
                            " bytes of the word at " + hex(address) + " (mask " + hex(wrong) + ")");
    }
    if (word.known.strobes != kWholeWord || !word.doubts.empty()) {
        word.settle({read.data, ~changing & read.strobes});
    }
}

void Ledger::end_read(uint64_t ticket) {
    const auto is_it = [ticket](const Span& read) { return read.began == ticket; };
    reads_.erase(std::find_if(reads_.begin(), reads_.end(), is_it));
}

void Ledger::cut() {
    reads_.clear();
    retire();
    for (const Write& write : writes_) enter(write, write.failed || write.answered == kNever);
    writes_.clear();
    volatile_.assign(volatile_.size(), {});
}

void Ledger::zero_persistent() { persistent_.assign(persistent_.size(), {{{}, kWholeWord}, {}}); }

void Ledger::Entry::settle(const Beat& beat) {
    beat.write_to(known.data.data());
    known.strobes |= beat.strobes;
    for (Beat& doubt : doubts) doubt.strobes &= ~beat.strobes;
    while (!doubts.empty() && doubts.back().strobes == 0) doubts.pop_back();
}

Ledger::Entry& Ledger::entry(uint64_t address) {
    const uint64_t persistent = (address - kPersistBase) / kWordBytes;
    if (persistent < persistent_.size()) return persistent_[persistent];
    return volatile_.at((address - kVolatileBase) / kWordBytes);
}

void Ledger::enter(const Write& write, bool doubtful) {
    for (uint64_t n = 0; n < write.burst.length; ++n) {
        Entry& word = entry(write.burst.address_of(n));
        if (doubtful) {
            word.doubts.push_back(write.burst.beats[n]);
        } else {
            word.settle(write.burst.beats[n]);
        }
    }
}

void Ledger::retire() {
    auto kept = writes_.begin();
    for (Write& write : writes_) {
        const auto holds = [&write](const Span& other) {
            return other.overlaps(write) && other.began < write.answered;
        };
        if (write.answered != kNever && std::none_of(reads_.begin(), reads_.end(), holds) &&
            std::none_of(writes_.begin(), kept, holds)) {
            enter(write, write.failed);
        } else if (&*kept++ != &write) {
            kept[-1] = std::move(write);
        }
    }
    writes_.erase(kept, writes_.end());
}
