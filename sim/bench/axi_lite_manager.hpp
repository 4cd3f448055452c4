// The manager of the core's AXI4-Lite port, in every C++ bench. It carries accesses one at a time
// in their order, or with `overlap` a write and a read side by side.
#pragma once

#include <deque>
#include <functional>
#include <utility>

#include "axi.hpp"
#include "program.hpp"

namespace axi {

class LiteManager {
public:
    using Answer = std::function<void(uint32_t)>;

    LiteManager(bool overlap, uint64_t patience) : overlap_(overlap), patience_(patience) {}

    void read(size_t offset, Answer answer) {
        reads_.push_back({accesses_++, static_cast<uint16_t>(offset), 0, 0, std::move(answer)});
    }

    void write(size_t offset, uint32_t value, Answer answer = {}, uint8_t strobes = 0xf) {
        writes_.push_back(
            {accesses_++, static_cast<uint16_t>(offset), value, strobes, std::move(answer)});
    }

    bool reading() const { return !reads_.empty(); }
    bool writing() const { return !writes_.empty(); }

    // Sets the inputs of this cycle. `willing` is asked about each channel.
    template <typename Model, typename Willing>
    void drive(Model& pins, Willing willing) {
        const auto offer = [&](Channel channel, bool wanted) {
            if (wanted && steps_[channel] == kIdle && willing(channel)) steps_[channel] = kOffered;
            return steps_[channel] == kOffered;
        };
        if (writing()) {
            pins.s_axil_awaddr = writes_.front().offset;
            pins.s_axil_wdata = writes_.front().value;
            pins.s_axil_wstrb = writes_.front().strobes;
        }
        if (reading()) pins.s_axil_araddr = reads_.front().offset;
        pins.s_axil_awvalid = offer(kAw, is_due(writes_, reads_));
        pins.s_axil_wvalid = offer(kW, is_due(writes_, reads_));
        pins.s_axil_arvalid = offer(kAr, is_due(reads_, writes_));
        pins.s_axil_bready = willing(kB);
        pins.s_axil_rready = willing(kR);
    }

    // Follows this cycle's handshakes, before the clock edge.
    template <typename Model>
    void sample(const Model& pins) {
        if ((reading() || writing()) && ++waited_ > patience_) {
            throw DesignFailure("no answer to an access of register " +
                                hex((writing() ? writes_ : reads_).front().offset));
        }
        if (pins.s_axil_bvalid && pins.s_axil_bready) {
            finish(writes_, {kAw, kW}, pins.s_axil_bresp, 0);
        }
        if (pins.s_axil_rvalid && pins.s_axil_rready) {
            finish(reads_, {kAr}, pins.s_axil_rresp, pins.s_axil_rdata);
        }
        if (pins.s_axil_awvalid && pins.s_axil_awready) steps_[kAw] = kTaken;
        if (pins.s_axil_wvalid && pins.s_axil_wready) steps_[kW] = kTaken;
        if (pins.s_axil_arvalid && pins.s_axil_arready) steps_[kAr] = kTaken;
    }

private:
    enum Step { kIdle, kOffered, kTaken };

    struct Access {
        uint64_t number;
        uint16_t offset;
        uint32_t value;
        uint8_t strobes;
        Answer answer;
    };
    using Queue = std::deque<Access>;

    bool is_due(const Queue& own, const Queue& other) const {
        return !own.empty() &&
               (overlap_ || other.empty() || own.front().number < other.front().number);
    }

    void finish(Queue& queue, std::initializer_list<Channel> channels, unsigned response,
                uint32_t value) {
        for (const Channel channel : channels) {
            if (std::exchange(steps_[channel], kIdle) != kTaken || response != kOkay) {
                throw DesignFailure("a wrong answer on the register port");
            }
        }
        if (queue.front().answer) queue.front().answer(value);
        queue.pop_front();
        waited_ = 0;
    }

    bool overlap_;
    uint64_t patience_;
    Step steps_[kR + 1] = {};
    Queue reads_, writes_;
    uint64_t accesses_ = 0;
    uint64_t waited_ = 0;  // since the last answer
};

}  // namespace axi
