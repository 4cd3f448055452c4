#include "tenant.hpp"

#include <algorithm>
#include <string>

namespace {

constexpr uint64_t kPatience = 400'000;

}  // namespace

Tenant::Tenant(unsigned port, const AxiPins& pins, Ledger& ledger, Log& log, uint64_t seed)
    : port_(port), pins_(pins), ledger_(ledger), log_(log), dice_(seed), stalls_(dice_) {}

bool Tenant::offer(const Burst& burst, unsigned expected) {
    const bool read = burst.beats.empty();
    Queue& queue = read ? reads_ : writes_;
    if (queue.transfers.size() >= depth || !(read || ledger_.may_write(port_, burst))) return false;
    if (log_.stopped) expected = kSlverr;

    uint64_t ticket = 0;
    if (expected == kOkay) {
        ticket = read ? ledger_.begin_read(burst) : ledger_.begin_write(port_, burst);
    }
    queue.transfers.push_back({burst, expected, ticket, log_.media_errors});
    return true;
}

void Tenant::drive() {
    drive_address(reads_, pins_.ar, kAr);
    drive_address(writes_, pins_.aw, kAw);
    if (!w_offered_ && sent_ < writes_.transfers.size() && willing(kW)) {
        const Transfer& write = writes_.transfers[sent_];
        w_offered_ = true;
        pins_.wdata.set(write.beats[write.done].data);
        pins_.wstrb.set(write.beats[write.done].strobes);
        pins_.wlast.set(write.done + 1 == write.length);
    }
    pins_.w.valid.set(w_offered_);
    pins_.r.ready.set(willing(kR));
    pins_.b.ready.set(willing(kB));
}

void Tenant::sample() {
    if (pins_.r.fires()) take_read_beat();
    if (pins_.b.fires()) take_response();
    sample_address(reads_, pins_.ar);
    sample_address(writes_, pins_.aw);
    if (pins_.w.fires()) {
        Transfer& write = writes_.transfers[sent_];
        w_offered_ = false;
        sent_ += ++write.done == write.length;
    }
}

void Tenant::drive_address(Queue& queue, const AddressPins& pins, Channel channel) {
    if (!queue.offered && queue.addressed < queue.transfers.size() && willing(channel)) {
        const Burst& burst = queue.transfers[queue.addressed];
        queue.offered = true;
        pins.addr.set(burst.address);
        pins.len.set(burst.length - 1);
        pins.size.set(burst.size);
        pins.burst.set(burst.kind);
        pins.id.set(burst.id);
    }
    pins.valid.set(queue.offered);
}

void Tenant::sample_address(Queue& queue, const AddressPins& pins) {
    if (pins.fires()) {
        queue.offered = false;
        ++queue.addressed;
    }
    if (!queue.transfers.empty() && ++queue.waited > kPatience) {
        throw DesignFailure("hang: port " + std::to_string(port_) +
                            " has no answer to its burst at " +
                            hex(queue.transfers.front().address));
    }
}

Tenant::Place Tenant::answered(Queue& queue, uint64_t id, uint64_t response) {
    const auto end = queue.transfers.begin() + static_cast<long>(queue.addressed);
    const auto found = std::find_if(queue.transfers.begin(), end,
                                    [id](const Transfer& transfer) { return transfer.id == id; });
    if (found == end) throw DesignFailure("an answer to no request");

    const bool media_error = found->expected == kOkay && log_.media_errors != found->media_errors;
    if (response != found->expected && !(response == kSlverr && (media_error || log_.stopped))) {
        throw DesignFailure("response " + std::to_string(response) + " at " + hex(found->address));
    }
    log_.note(id << 8 | port_ << 2 | response);
    queue.waited = 0;
    return found;
}

void Tenant::finish(Queue& queue, Place transfer) {
    queue.transfers.erase(transfer);
    --queue.addressed;
    ++log_.answers;
}

void Tenant::take_read_beat() {
    const uint64_t response = pins_.rresp.get();
    const Place read = answered(reads_, pins_.rid.get(), response);
    const Beat beat{pins_.rdata.get(), read->lanes_of(read->done)};
    log_.note(beat);
    if (response == kOkay) {
        ledger_.check(read->ticket, word_of(read->address_of(read->done)), beat);
        ++log_.checked_words;
    } else if (beat.data != Word{}) {
        throw DesignFailure("a beat with an error carries data");
    }

    const bool last = ++read->done == read->length;
    if (last != pins_.rlast.high()) throw DesignFailure("a wrong RLAST");
    if (!last) return;
    if (read->expected == kOkay) ledger_.end_read(read->ticket);
    finish(reads_, read);
}

void Tenant::take_response() {
    const uint64_t response = pins_.bresp.get();
    const Place write = answered(writes_, pins_.bid.get(), response);
    if (write->done != write->length) throw DesignFailure("a write was answered before WLAST");
    if (write->expected == kOkay) ledger_.end_write(write->ticket, response != kOkay);
    finish(writes_, write);
    --sent_;
}
