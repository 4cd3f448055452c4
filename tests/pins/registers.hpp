// The register port with random stalls: a queue of writes, and beside it one of reads.
#pragma once

#include <cstddef>
#include <cstdint>

#include "Vtandem_axi.h"
#include "axi_lite_manager.hpp"
#include "dice.hpp"
#include "log.hpp"
#include "register_names.hpp"
#include "stalls.hpp"

class Registers {
public:
    Registers(Vtandem_axi& pins, Log& log, uint64_t seed)
        : pins_(pins), log_(log), dice_(seed), stalls_(dice_) {}

    void write(uint64_t offset, uint64_t word, uint64_t strobes = 0xf) {
        manager_.write(offset, static_cast<uint32_t>(word), {}, static_cast<uint8_t>(strobes));
    }

    void read(uint64_t offset) {
        manager_.read(offset, [this, offset](uint32_t word) {
            if (offset == REG(status)) status = word;
            log_.note(value = word);
        });
    }

    bool writing() const { return manager_.writing(); }
    bool reading() const { return manager_.reading(); }

    void drive() {
        manager_.drive(pins_, [this](axi::Channel each) { return stalls_.willing(each, dice_); });
    }
    void sample() { manager_.sample(pins_); }

    uint32_t value = 0;   // of the last read
    uint32_t status = 0;  // as last read

private:
    axi::LiteManager manager_{true, 1000};
    Vtandem_axi& pins_;
    Log& log_;
    Dice dice_;
    Stalls stalls_;
};
