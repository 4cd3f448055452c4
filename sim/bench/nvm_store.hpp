// The memory behind the NVM emulator. It carries out requests in order and answers as soon as it
// can, a word a cycle; all of the device's timing is the emulator's. A write to a worn line fails,
// and changes nothing.
#pragma once

#include <array>
#include <deque>

#include "Vtandem_sim.h"
#include "sparse_memory.hpp"
#include "wear_meter.hpp"

class NvmStore {
public:
    SparseMemory& cells() { return cells_; }
    uint64_t lines_read() const { return lines_[0]; }
    uint64_t lines_written() const { return lines_[1]; }
    bool has_failed() const { return has_failed_; }  // a write
    void report_to(WearMeter& meter) { meter_ = &meter; }

    // Faults, to show that the scoreboard and the watchdog notice them.
    void corrupt_reads() { corrupt_ = true; }
    void stop_answering() { stopped_ = true; }

    // Call once a cycle, before the clock edge.
    void step(Vtandem_sim& pins) {
        answer(pins);
        if (meter_) meter_->tick();
        if (meter_ && pins.nvm_cell_write) meter_->cells_written(pins.nvm_cell_addr);
        if (pins.store_req_valid) {
            const auto cause = pins.store_req_by_leveler ? WearMeter::kGapMove
                               : pins.store_req_by_swap  ? WearMeter::kSwap
                                                         : WearMeter::kHost;
            const bool write = pins.store_req_write != 0;
            requests_.push_back({pins.store_req_addr / kLineBytes, pins.store_req_len,
                                 pins.store_req_tag, write,
                                 write && meter_ && meter_->fails(pins.store_req_addr), cause, 0});
        }
        if (pins.store_wdata_valid) {
            words_.push_back({get(pins.store_wdata.data()), pins.store_wstrb});
        }
        while (!requests_.empty() && carry_out_word(requests_.front())) {
            ++lines_[requests_.front().write];
            if (requests_.front().beat++ == requests_.front().len) requests_.pop_front();
        }
    }

private:
    struct Request {
        uint64_t line;
        uint8_t len;
        uint16_t tag;
        bool write;
        bool fails;
        WearMeter::Cause cause;
        uint8_t beat;
    };
    struct WriteWord {
        Line data;
        uint64_t strobes;
    };
    struct ReadWord {
        Line data;
        Request request;
    };

    bool carry_out_word(const Request& request) {
        const uint64_t line = request.line + request.beat;
        if (!request.write) {
            reads_.push_back({cells_.read(line), request});
            if (corrupt_) reads_.back().data.back() ^= 1;
            return true;
        }
        if (words_.empty()) return false;
        has_failed_ |= request.fails;
        if (!request.fails) cells_.write(line, words_.front().data, words_.front().strobes);
        if (meter_)
            meter_->buffered(line * kLineBytes, words_.front().data, request.cause, request.fails);
        words_.pop_front();
        if (request.beat == request.len) acks_.push_back(request);
        return true;
    }

    void answer(Vtandem_sim& pins) {
        pins.store_rsp_valid = !stopped_ && !reads_.empty();
        if (pins.store_rsp_valid) {
            const Request& request = reads_.front().request;
            pins.store_rsp_tag = request.tag;
            pins.store_rsp_beat = request.beat;
            pins.store_rsp_last = request.beat == request.len;
            put(pins.store_rdata.data(), reads_.front().data);
            reads_.pop_front();
        }
        pins.store_ack_valid = !stopped_ && !acks_.empty();
        if (pins.store_ack_valid) {
            pins.store_ack_tag = acks_.front().tag;
            pins.store_ack_error = acks_.front().fails;
            acks_.pop_front();
        }
    }

    SparseMemory cells_{"NVM"};
    WearMeter* meter_ = nullptr;
    std::deque<Request> requests_;
    std::deque<WriteWord> words_;
    std::deque<ReadWord> reads_;
    std::deque<Request> acks_;
    std::array<uint64_t, 2> lines_{};
    bool has_failed_ = false;
    bool corrupt_ = false;
    bool stopped_ = false;
};
