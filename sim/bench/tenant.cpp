#include "tenant.hpp"

namespace {

constexpr size_t kWordBytes = kLineBytes;
constexpr unsigned kIdWidth = 8, kAddrWidth = 64;

// Writes to one line share an ID, which is what keeps them in order.
axi::Burst<kLineBytes> write_of(uint64_t line, unsigned lines) {
    return {line * kLineBytes, lines, static_cast<unsigned>(line % (1u << kIdWidth)), {}};
}

}  // namespace

Tenant::Tenant(unsigned port, Vtandem_sim& pins, Contents& contents, Traffic& all)
    : manager_(port, AXI_PINS(pins.s_axi_, port), contents.scoreboard),
      contents_(contents),
      all_(all) {
    for (uint8_t id = 0; id < kOutstanding; ++id) free_ids_.push_back(id);
}

bool Tenant::allows(uint64_t line) const {
    const Range& range = ranges_[line >= kPersistentLine];
    return line % kPersistentLine >= range.first && line % kPersistentLine < range.beyond;
}

bool Tenant::can_write(uint64_t line) const {
    return manager_.writes() < kOutstanding && manager_.may_write(write_of(line, 1));
}

void Tenant::read(uint64_t line, unsigned lines, bool* done, uint64_t due) {
    manager_.push({line * kLineBytes, lines, free_ids_.back(), {}}, allows(line), {done, due});
    free_ids_.pop_back();
}

void Tenant::write(uint64_t line, unsigned lines, bool* done, uint64_t due) {
    axi::Burst<kLineBytes> burst = write_of(line, lines);
    for (unsigned n = 0; n < lines; ++n) {
        burst.beats.push_back({word_of(contents_.next(line + n)), UINT64_MAX});
    }
    manager_.push(std::move(burst), allows(line), {done, due});
}

// No output of the core depends combinationally on an AXI input, so the handshakes of this cycle
// are known before the inputs are evaluated.
void Tenant::step(uint64_t cycle) {
    cycle_ = cycle;
    manager_.drive(*this, cycle);
    manager_.sample(*this, cycle);
}

void Tenant::offered(const Transfer& read) {
    all_.read_lateness += latency_of(read);
    ++totals_.reads_offered;
}

void Tenant::answered(const Transfer& transfer, unsigned response,
                      const axi::Beat<kLineBytes>& beat) {
    if (response == axi::kSlverr && contents_.may_fail(transfer.address / kLineBytes)) {
        ++all_.failed;
        return;
    }
    if (response != (transfer.allowed ? axi::kOkay : axi::kDecerr)) {
        manager_.refuse(transfer, response);
    }
    if (transfer.is_read()) {
        contents_.note_read(transfer.address / kLineBytes + transfer.done, beat.data);
    }
}

void Tenant::finished(const Transfer& transfer) {
    const uint64_t lines = transfer.allowed ? transfer.length : 0;
    for (Traffic* each : {&own_, &all_}) {
        (transfer.is_read() ? each->reads : each->writes) += lines;
        each->refused += !transfer.allowed;
        if (transfer.allowed && transfer.is_read()) each->read_latency.add(latency_of(transfer));
    }
    if (transfer.is_read()) {
        ++totals_.reads_answered;
        totals_.reads += transfer.allowed;
        totals_.lines_read += lines;
        free_ids_.push_back(static_cast<uint8_t>(transfer.id));
    } else {
        if (transfer.allowed) own_.write_latency.add(latency_of(transfer));
        totals_.lines_written += lines;
    }
    if (transfer.note.done) *transfer.note.done = true;
}
