#include "tenant.hpp"

#include <algorithm>

namespace {

// The ports' signals are concatenated; these reach one port's part.
template <typename Pins>
unsigned part(Pins pins, unsigned port, unsigned width = 1) {
    return static_cast<unsigned>(pins) >> port * width & ((1u << width) - 1);
}

template <typename Pins>
void drive(Pins& pins, unsigned port, unsigned value, unsigned width = 1) {
    pins = static_cast<Pins>(pins ^ (part(pins, port, width) ^ value) << port * width);
}

void drive_address(uint32_t* pins, unsigned port, uint64_t line) {
    const uint64_t address = line * kLineBytes;
    std::memcpy(pins + 2 * port, &address, sizeof address);
}

constexpr unsigned kIdBits = 8;
constexpr unsigned kLenBits = 8;
constexpr unsigned kDecerr = 3;
constexpr unsigned kLineWords = kLineBytes / 4;

// Writes to one line share an ID, which is what keeps them in order.
unsigned write_id(uint64_t line) { return line % (1u << kIdBits); }

}  // namespace

Tenant::Tenant(unsigned port, Scoreboard& scoreboard, Traffic& all)
    : port_(port), scoreboard_(scoreboard), all_(all) {
    for (uint8_t id = 0; id < kOutstanding; ++id) free_ids_.push_back(id);
}

bool Tenant::allows(uint64_t line) const {
    const Range& range = ranges_[line >= kPersistentLine];
    return line % kPersistentLine >= range.first && line % kPersistentLine < range.beyond;
}

bool Tenant::can_write(uint64_t line) const {
    for (const Tenant* other : sharers_) {
        for (const Request& request : other->writes_) {
            if (request.line == line) return false;
        }
    }
    return writes_.size() < kOutstanding;
}

void Tenant::read(uint64_t line, unsigned lines, bool* done, uint64_t due) {
    const uint8_t id = free_ids_.back();
    free_ids_.pop_back();
    reads_[id] = {line, lines, allows(line), done, due};
    unsent_reads_.push_back(id);
}

void Tenant::write(uint64_t line, unsigned lines, bool* done, uint64_t due) {
    writes_.push_back({line, lines, allows(line), done, due});
}

// No output of the core depends combinationally on an AXI input, so the handshakes of this cycle
// are known before the inputs are evaluated.
void Tenant::step(Vtandem_sim& pins, uint64_t cycle) {
    send_read(pins, cycle);
    send_write(pins, cycle);
    if (part(pins.s_axi_rvalid, port_)) take_data(pins, cycle);
    if (part(pins.s_axi_bvalid, port_)) take_acknowledgement(pins, cycle);
}

void Tenant::send_read(Vtandem_sim& pins, uint64_t cycle) {
    drive(pins.s_axi_arvalid, port_, !unsent_reads_.empty());
    if (unsent_reads_.empty()) return;
    Request& request = reads_[unsent_reads_.front()];
    if (request.since == kNever) {
        request.since = cycle;
        all_.read_lateness += request.latency(cycle);
        ++totals_.reads_offered;
        for (unsigned i = 0; i < request.lines; ++i)
            request.versions[i] = scoreboard_.begin_read(request.line + i);
        drive(pins.s_axi_arlen, port_, request.lines - 1, kLenBits);
        drive(pins.s_axi_arid, port_, unsent_reads_.front(), kIdBits);
        drive_address(pins.s_axi_araddr.data(), port_, request.line);
    }
    if (part(pins.s_axi_arready, port_)) unsent_reads_.pop_front();
}

void Tenant::send_write(Vtandem_sim& pins, uint64_t cycle) {
    const bool has_address = addresses_sent_ < writes_.size();
    const bool has_word = words_sent_ < std::min(writes_.size(), addresses_sent_ + 1);
    drive(pins.s_axi_awvalid, port_, has_address);
    drive(pins.s_axi_wvalid, port_, has_word);
    if (has_address) {
        Request& request = writes_[addresses_sent_];
        if (request.since == kNever) {
            request.since = cycle;
            for (unsigned i = 0; request.allowed && i < request.lines; ++i) {
                request.versions[i] = scoreboard_.begin_write(request.line + i);
            }
            drive(pins.s_axi_awlen, port_, request.lines - 1, kLenBits);
            drive(pins.s_axi_awid, port_, write_id(request.line), kIdBits);
            drive_address(pins.s_axi_awaddr.data(), port_, request.line);
        }
        addresses_sent_ += part(pins.s_axi_awready, port_);
    }
    if (has_word) {
        Request& request = writes_[words_sent_];
        put(pins.s_axi_wdata.data() + port_ * kLineWords,
            contents(request.line + request.beats, request.versions[request.beats]));
        request.beats += part(pins.s_axi_wready, port_);
        words_sent_ += request.beats == request.lines;
    }
}

void Tenant::take_data(const Vtandem_sim& pins, uint64_t cycle) {
    const unsigned id = part(pins.s_axi_rid, port_, kIdBits);
    if (id >= kOutstanding || reads_[id].since == kNever)
        fail("got read data that nobody asked for");
    Request& request = reads_[id];
    const unsigned beat = request.beats++;
    const bool last = request.beats == request.lines;
    if (part(pins.s_axi_rresp, port_, 2) != (request.allowed ? 0 : kDecerr) ||
        part(pins.s_axi_rlast, port_) != last) {
        fail("got a bad response to the read of " + hex(request.line * kLineBytes));
    }
    const Line data = get(pins.s_axi_rdata.data() + port_ * kLineWords);
    if (request.allowed) {
        scoreboard_.end_read(request.line + beat, request.versions[beat], data, cycle);
    } else if (data != Line{}) {
        fail("got data from outside its range, at " + hex(request.line * kLineBytes));
    }
    if (!last) return;
    const unsigned lines = request.allowed ? request.lines : 0;
    for (Traffic* each : {&own_, &all_}) {
        if (request.allowed) each->read_latency.add(request.latency(cycle));
        each->reads += lines;
        each->refused += !request.allowed;
    }
    ++totals_.reads_answered;
    totals_.reads += request.allowed;
    totals_.lines_read += lines;
    if (request.done) *request.done = true;
    request.since = kNever;
    free_ids_.push_back(static_cast<uint8_t>(id));
}

void Tenant::take_acknowledgement(const Vtandem_sim& pins, uint64_t cycle) {
    const unsigned id = part(pins.s_axi_bid, port_, kIdBits);
    const auto sent = writes_.begin() + static_cast<long>(std::min(addresses_sent_, words_sent_));
    const auto request = std::find_if(writes_.begin(), sent,
                                      [id](const Request& w) { return write_id(w.line) == id; });
    if (request == sent) fail("got a write response that nobody asked for");
    if (part(pins.s_axi_bresp, port_, 2) != (request->allowed ? 0 : kDecerr)) {
        fail("got a bad response to the write of " + hex(request->line * kLineBytes));
    }
    const unsigned lines = request->allowed ? request->lines : 0;
    for (unsigned i = 0; i < lines; ++i) scoreboard_.end_write(request->line + i);
    if (request->allowed) own_.write_latency.add(request->latency(cycle));
    for (Traffic* each : {&own_, &all_}) {
        each->writes += lines;
        each->refused += !request->allowed;
    }
    totals_.lines_written += lines;
    if (request->done) *request->done = true;
    writes_.erase(request);
    --addresses_sent_;
    --words_sent_;
}

void Tenant::watch(uint64_t cycle, uint64_t patience) const {
    const auto check = [&](const char* kind, uint64_t line, unsigned id, uint64_t since) {
        if (since == kNever || cycle - since <= patience) return;
        fail(std::string("is stuck: its ") + kind + " of address " + hex(line * kLineBytes) +
             " (ID " + std::to_string(id) + "), issued at cycle " + std::to_string(since) +
             ", has no answer at cycle " + std::to_string(cycle));
    };
    const auto oldest =
        std::min_element(reads_.begin(), reads_.end(),
                         [](const Request& a, const Request& b) { return a.since < b.since; });
    check("read", oldest->line, static_cast<unsigned>(oldest - reads_.begin()), oldest->since);
    if (!writes_.empty()) {
        check("write", writes_.front().line, write_id(writes_.front().line), writes_.front().since);
    }
}

void Tenant::fail(const std::string& what) const {
    throw DesignFailure("tenant " + std::to_string(port_) + " " + what);
}
