#include "medium.hpp"

#include <algorithm>
#include <string>

namespace {

constexpr size_t kBuffers = 16;

}  // namespace

Medium::Medium(const char* name, const AxiPins& pins, const uint8_t& awcache, uint64_t base,
               Store& store, Log& log, uint64_t seed)
    : name_(name),
      pins_(pins),
      awcache_(awcache),
      base_(base),
      store_(store),
      log_(log),
      dice_(seed),
      stalls_(dice_),
      latency_(dice_.pick({1, 6, 30})),
      cell_time_(dice_.pick({2, 20, 80})),
      linger_(dice_.pick({40, 400})) {
    pins_.rid.set(0);
    pins_.bid.set(0);
}

void Medium::shuffle(uint64_t rarity) {
    stalls_.shuffle(dice_);
    latency_ = dice_.pick({1, 1, 1, 6, 30});
    cell_time_ = dice_.pick({2, 2, 20, 80});
    linger_ = dice_.pick({4, 4, 40, 400});
    rarity_ = rarity;
}

void Medium::drive() {
    pins_.ar.ready.set(willing(axi::kAr));
    pins_.aw.ready.set(store_.buffered.size() < kBuffers && willing(axi::kAw));
    pins_.w.ready.set(awaiting_data() != nullptr && willing(axi::kW));

    if (!r_offered_ && !reads_.empty() && reads_.front().due <= log_.cycle && willing(axi::kR)) {
        offer_read_word();
    }
    if (!b_offered_ && !answers_.empty() && may_answer(answers_.front()) && willing(axi::kB)) {
        b_offered_ = true;
        pins_.bresp.set(answers_.front().response);
        log_.media_errors += answers_.front().by_chance;
    }
    pins_.r.valid.set(r_offered_);
    pins_.b.valid.set(b_offered_);
}

MediumEvents Medium::sample() {
    MediumEvents events;
    if (pins_.r.fires()) {
        r_offered_ = false;
        reads_.front().address += kWordBytes;
        if (--reads_.front().words == 0) reads_.pop_front();
    }
    if (pins_.b.fires()) {
        b_offered_ = false;
        events.answered = answers_.front().address;
        answers_.pop_front();
    }
    if (pins_.ar.fires()) {
        events.read = take_address(pins_.ar);
        const uint64_t due = log_.cycle + dice_.between(1, latency_);
        reads_.push_back({events.read, pins_.ar.len.get() + 1, due});
    }
    if (pins_.w.fires()) take_beat();
    if (pins_.aw.fires()) {
        Store::Write& write = store_.buffered.emplace_back();
        write.address = events.addressed = take_address(pins_.aw);
        write.length = pins_.aw.len.get() + 1;
        write.number = writes_++;
        const bool early = lies || (awcache_ & 1) != 0;
        const unsigned drawn = draw_response();
        const unsigned response = store_.fails_writes(write.address) ? kSlverr : drawn;
        answers_.push_back({write.number, write.address, early, drawn != kOkay, response});
    }
    events.stored = store_.settle(log_.cycle + 1);
    return events;
}

unsigned Medium::draw_response() {
    if (rarity_ == 0 || dice_.below(rarity_) != 0) return kOkay;
    ++chance_errors;
    return dice_.percent(50) ? kSlverr : kDecerr;
}

void Medium::offer_read_word() {
    unsigned response = draw_response();
    log_.media_errors += response != kOkay;
    if (store_.fails_reads(reads_.front().address)) response = kSlverr;
    Word word = store_.read(reads_.front().address, log_.cycle);
    if (words++ < asleep_for) word.fill(floats_at);
    if (response != kOkay) {
        for (uint8_t& byte : word) byte = dice_.byte();
    }
    r_offered_ = true;
    pins_.rdata.set(word);
    pins_.rresp.set(response);
    pins_.rlast.set(reads_.front().words == 1);
}

bool Medium::may_answer(const Answer& answer) const {
    for (const Store::Write& write : store_.buffered) {
        if (write.number == answer.number) return answer.early && write.visible_at <= log_.cycle;
    }
    return true;
}

Store::Write* Medium::awaiting_data() {
    for (Store::Write& write : store_.buffered) {
        if (write.beats.size() < write.length) return &write;
    }
    return nullptr;
}

void Medium::take_beat() {
    Store::Write& write = *awaiting_data();
    const Answer& answer = answers_[write.number - answers_.front().number];
    Beat& beat = write.beats.emplace_back(Beat{pins_.wdata.get(), pins_.wstrb.get()});
    log_.note(beat);
    if (answer.response != kOkay) beat.strobes &= write.number % 2 == 0 ? dice_.roll() : 0;
    if (words++ < asleep_for) beat.strobes = 0;

    const bool last = write.beats.size() == write.length;
    if (last != pins_.wlast.high()) throw DesignFailure(std::string(name_) + ": a wrong WLAST");
    if (!last) return;

    last_visible_ = std::max(last_visible_, log_.cycle + dice_.between(1, latency_));
    write.visible_at = last_visible_;
    write.durable_at = last_visible_ + dice_.below(answer.early ? linger_ : cell_time_);
}

uint64_t Medium::take_address(const axi::AddressPins& channel) {
    const uint64_t address = channel.addr.get() - base_, length = channel.len.get() + 1;
    log_.note(address << 8 | length);
    if (address % kWordBytes != 0 || address >= store_.cells.size() ||
        address % kMediaLineBytes + length * kWordBytes > kMediaLineBytes ||
        channel.size.get() != kWordSize || channel.burst.get() != axi::kIncr) {
        throw DesignFailure(std::string(name_) + ": " + std::to_string(length) + " words at " +
                            hex(address) + " are not a run within a line of the device");
    }
    return address % wraps_at;
}
