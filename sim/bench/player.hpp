// Plays a trace that has no instructions, in one of three ways:
//   open    each request is due at its own time, however late the ones before are
//   closed  each comes its gap after the one before has completed
//   eager   each goes as soon as the port has room
#pragma once

#include <deque>
#include <string>

#include "source.hpp"

class Player final : public Source {
public:
    Player(Spool trace, Tenant& tenant, const std::string& pacing, bool repeat, uint64_t pause)
        : Source(std::move(trace), repeat, pause),
          tenant_(tenant),
          open_(pacing == "open"),
          closed_(pacing == "closed") {}

    void run(uint64_t cycle, uint64_t) override {
        for (; !in_flight_.empty() && in_flight_.front(); in_flight_.pop_front()) {
            ++completed_;
            if (closed_) origin_ = cycle;
        }
        // One a cycle is all that a port takes, and leaves room for others who use the same one.
        if (!miss_ || cycle < origin_ + miss_->gap || (closed_ && !in_flight_.empty())) return;
        if (!(miss_->read ? tenant_.can_read() : tenant_.can_write(*miss_->writeback))) return;

        origin_ += miss_->gap;
        bool* done = &in_flight_.emplace_back(false);  // a deque keeps that address
        const uint64_t due = open_ ? origin_ : kNever;
        if (miss_->read) {
            tenant_.read(*miss_->read, 1, done, due);
        } else {
            tenant_.write(*miss_->writeback, 1, done, due);
        }
        advance();
    }

    const char* unit() const override { return "requests"; }
    uint64_t progress() const override { return completed_; }
    bool finished() const override { return !miss_ && in_flight_.empty(); }

private:
    Tenant& tenant_;
    bool open_;
    bool closed_;
    uint64_t origin_ = 0;  // of the next request's gap
    std::deque<bool> in_flight_;
    uint64_t completed_ = 0;  // counted in the trace's order
};
