#include "traffic.hpp"

#include <algorithm>
#include <cstring>

namespace {

constexpr uint64_t kAxiPage = 4096;  // no burst crosses one
constexpr uint64_t kBases[] = {kVolatileBase, kPersistBase};
constexpr uint64_t kAddressMask = ~uint64_t{0} >> (64 - kAddrWidth);

void fill(Burst& burst, Dice& dice) {
    const bool sparse = dice.percent(25);
    burst.beats.resize(burst.length);
    for (uint64_t n = 0; n < burst.length; ++n) {
        Beat& beat = burst.beats[n];
        for (uint64_t at = 0; at < kWordBytes; at += 4) {
            const auto noise = static_cast<uint32_t>(dice.roll());
            std::memcpy(&beat.data[at], &noise, sizeof noise);
        }
        beat.strobes = burst.lanes_of(n) & (sparse ? dice.roll() : kWholeWord);
    }
}

}  // namespace

Traffic::Traffic(Board& board, const Ranges& ranges)
    : board_(board),
      dice_(board.dice),
      ranges_(ranges),
      span_(dice_.pick({kMediaLineBytes, kPageBytes, kPageBytes})),
      stray_percent_(dice_.pick({0, 0, 0, 2, 20})) {
    pages_.resize(dice_.pick({1, 2, 4, 6, 12, 40}));
    for (uint64_t& page : pages_) page = random_page();
    for (Tenant& tenant : board.tenants) {
        tenant.shuffle();
        tenant.depth = dice_.pick({1, 4, 8, 8, 16, 70});
        habits_.push_back({dice_.pick({5, 50, 100, 100, 100}), dice_.pick({0, 10, 30, 50, 90}),
                           dice_.pick({0, 10, 60}), dice_.pick({0, 0, 30, 95}),
                           dice_.pick({1, 1, 1, 2, 2, 4, 16}), dice_.pick({1, 2, 16, 256})});
    }
}

void Traffic::step() {
    for (unsigned port = 0; port < kPorts; ++port) {
        Tenant& tenant = board_.tenants[port];
        Habit& habit = habits_[port];
        if (tenant.outstanding() >= tenant.depth || !dice_.percent(habit.eagerness)) continue;
        const Burst burst = random_burst(habit);
        const bool allowed = allows(port, burst.begin());
        bool uniform = true;
        for (uint64_t at = burst.begin() & -kPageBytes; at < burst.end(); at += kPageBytes) {
            uniform = uniform && allows(port, at) == allowed &&
                      board_.chunks.is_settled(at, !burst.beats.empty());
        }
        if (uniform) tenant.offer(burst, allowed ? kOkay : kDecerr);
    }
}

uint64_t Traffic::volatile_page() {
    const uint64_t pages = board_.chunks.volatile_pages();
    const uint64_t used = (pages_[dice_.below(pages_.size())] - kVolatileBase) / kPageBytes;
    if (used < pages && dice_.percent(60)) return used;
    return board_.device.setup.in_sample(dice_.below(pages + 1));
}

uint64_t Traffic::persistent_page() {
    const uint64_t pages = board_.device.setup.persistent_pages();
    for (const uint64_t address : pages_) {
        const uint64_t used = (address - kPersistBase) / kPageBytes;
        if (used < pages && dice_.percent(60)) return used;
    }
    return dice_.below(pages + 1);
}

uint64_t Traffic::random_page() {
    const Setup& setup = board_.device.setup;
    if (setup.persistent_pages() != 0 && dice_.percent(25)) {
        return kPersistBase + dice_.below(setup.persistent_pages()) * kPageBytes;
    }
    const uint64_t pages = board_.chunks.volatile_pages(), lent = pages - setup.volatile_pages();
    const uint64_t page = pages - 1 - dice_.below(lent != 0 && dice_.percent(30) ? lent : pages);
    return kVolatileBase + setup.in_sample(page) * kPageBytes;
}

Burst Traffic::random_burst(Habit& habit) {
    Burst burst;
    burst.id = static_cast<unsigned>(dice_.below(std::min(habit.ids, uint64_t{1} << kIdWidth)));
    if (allows(kPorts, habit.next) && dice_.percent(habit.onward_percent)) {
        burst.address = habit.next;
    } else if (dice_.percent(stray_percent_)) {
        const uint64_t far = dice_.percent(30) ? uint64_t{1} << dice_.below(kAddrWidth) : 0;
        burst.address = ((random_page() + dice_.below(2 * kPageBytes)) ^ far) & kAddressMask;
    } else {
        burst.address = pages_[dice_.below(pages_.size())] + dice_.below(span_);
    }
    if (burst.address + kAxiPage < burst.address) burst.address -= kAxiPage;

    burst.length = dice_.between(1, dice_.below(500) == 0 ? 256 : habit.longest);
    if (dice_.percent(habit.odd_percent)) {
        burst.size = static_cast<unsigned>(dice_.between(0, kWordSize));
        burst.kind = static_cast<axi::Kind>(dice_.pick({0, 1, 1, 1, 2}));
    } else {
        burst.address = word_of(burst.address);
    }
    if (burst.kind == axi::kWrap) {
        burst.length = dice_.pick({2, 2, 4, 4, 8, 16});
        burst.address &= -burst.step();
    } else if (burst.kind == axi::kFixed) {
        burst.length = std::min<uint64_t>(burst.length, 16);
    } else {
        burst.length = std::min(burst.length, (kAxiPage - burst.lowest() % kAxiPage) >> burst.size);
    }
    habit.next = burst.end();
    if (dice_.percent(habit.write_percent)) fill(burst, dice_);
    return burst;
}

// Port kPorts stands for anyone.
bool Traffic::allows(unsigned port, uint64_t address) const {
    const Setup& setup = board_.device.setup;
    const uint64_t sizes[] = {board_.chunks.volatile_pages(), setup.persistent_pages()};
    for (const unsigned window : {0u, 1u}) {
        const uint64_t page = (address - kBases[window]) / kPageBytes;
        if (page >= sizes[window]) continue;
        return port == kPorts ||
               (page >= ranges_[port].first[window] && page < ranges_[port].beyond[window]);
    }
    return false;
}

void read_back(Board& board, bool persistent_only) {
    const Setup& setup = board.device.setup;
    const uint64_t sizes[] = {persistent_only ? 0 : board.chunks.volatile_pages(),
                              setup.persistent_pages()};
    for (const unsigned window : {0u, 1u}) {
        for (uint64_t page = 0; page < sizes[window]; ++page) {
            if (window == 0 && setup.in_sample(page) != page) continue;
            for (uint64_t line = page * kPageLines; line < (page + 1) * kPageLines; ++line) {
                board.submit(line % kPorts,
                             {kBases[window] + line * kMediaLineBytes, kLineWords, 0, {}});
            }
        }
    }
    board.finish_bursts();
}
