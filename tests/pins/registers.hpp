// An AXI4-Lite manager with random stalls: a queue of writes, and beside it one of reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "Vtandem_axi.h"
#include "dice.hpp"
#include "log.hpp"
#include "program.hpp"
#include "stalls.hpp"
#include "tandem_regs.h"

#define REG(name) offsetof(tandem_t, name)

class Registers {
public:
    Registers(Vtandem_axi& pins, Log& log, uint64_t seed)
        : pins_(pins), log_(log), dice_(seed), stalls_(dice_) {}

    void write(uint64_t offset, uint64_t word, uint64_t strobes = 0xf) {
        writes_.push_back({offset, word, strobes});
    }
    void read(uint64_t offset) { reads_.push_back(offset); }
    bool writing() const { return !writes_.empty(); }
    bool reading() const { return !reads_.empty(); }

    void drive() {
        if (writing()) {
            pins_.s_axil_awaddr = static_cast<uint16_t>(writes_.front().offset);
            pins_.s_axil_wdata = static_cast<uint32_t>(writes_.front().value);
            pins_.s_axil_wstrb = static_cast<uint8_t>(writes_.front().strobes);
        }
        if (reading()) pins_.s_axil_araddr = static_cast<uint16_t>(reads_.front());
        pins_.s_axil_awvalid = offer(kAw, writing());
        pins_.s_axil_wvalid = offer(kW, writing());
        pins_.s_axil_arvalid = offer(kAr, reading());
        pins_.s_axil_bready = stalls_.willing(kB, dice_);
        pins_.s_axil_rready = stalls_.willing(kR, dice_);
    }

    void sample() {
        if (pins_.s_axil_bvalid && pins_.s_axil_bready) {
            answered(kAw, pins_.s_axil_bresp);
            answered(kW, pins_.s_axil_bresp);
            writes_.pop_front();
        }
        if (pins_.s_axil_rvalid && pins_.s_axil_rready) {
            answered(kAr, pins_.s_axil_rresp);
            if (reads_.front() == REG(status)) status = pins_.s_axil_rdata;
            log_.note(value = pins_.s_axil_rdata);
            reads_.pop_front();
        }
        if (pins_.s_axil_awvalid && pins_.s_axil_awready) steps_[kAw] = Taken;
        if (pins_.s_axil_wvalid && pins_.s_axil_wready) steps_[kW] = Taken;
        if (pins_.s_axil_arvalid && pins_.s_axil_arready) steps_[kAr] = Taken;
    }

    uint32_t value = 0;   // of the last read
    uint32_t status = 0;  // as last read

private:
    struct Write {
        uint64_t offset, value, strobes;
    };
    enum Step { Idle, Offered, Taken };

    bool offer(Channel channel, bool wanted) {
        if (wanted && steps_[channel] == Idle && stalls_.willing(channel, dice_)) {
            steps_[channel] = Offered;
        }
        return steps_[channel] == Offered;
    }

    void answered(Channel channel, unsigned response) {
        if (steps_[channel] != Taken || response != kOkay) {
            throw DesignFailure("a wrong answer on the register port");
        }
        steps_[channel] = Idle;
    }

    Vtandem_axi& pins_;
    Log& log_;
    Dice dice_;
    Stalls stalls_;
    Step steps_[5] = {};
    std::deque<Write> writes_;
    std::deque<uint64_t> reads_;
};
