// The Verilated core, with every flip-flop and RAM at a random value as after power-up.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "Vtandem_axi.h"
#include "coverage.hpp"
#include "dice.hpp"
#include "program.hpp"
#include "verilated.h"
#include "verilated_syms.h"

// Verilator reports assertions to the newest context, so only one chip may exist at a time.
class Chip {
public:
    explicit Chip(uint64_t seed) {
        context_.threads(1);
        context_.fatalOnError(false);
        context_.randReset(2);
        context_.randSeed(static_cast<int>(seed % INT32_MAX) + 1);  // 0 would ask the system
        model_ = std::make_unique<Vtandem_axi>(&context_);
    }

    ~Chip() { save_coverage(context_); }

    Vtandem_axi& pins() { return *model_; }

    void clock(bool level) {
        model_->clk = level;
        model_->eval();
        if (context_.gotError()) throw DesignFailure("an assertion of the RTL failed");
    }

    // Flips one bit of a tandem_ram below the core. Nothing else reaches past the pins.
    void upset(const std::string& ram, Dice& dice) {
        const VerilatedScope* scope = context_.scopeFind(("TOP.tandem_axi.u_core." + ram).c_str());
        const VerilatedVar* words = scope ? scope->varFind("words_q") : nullptr;
        if (!words) throw std::invalid_argument("the model has no RAM " + ram);
        const uint64_t word = dice.below(words->totalSize() / words->entSize());
        const uint64_t bit = dice.below(static_cast<uint64_t>(words->entBits()));
        uint8_t* bytes = static_cast<uint8_t*>(words->datap()) + word * words->entSize();
        bytes[bit / 8] ^= static_cast<uint8_t>(1 << bit % 8);
    }

private:
    VerilatedContext context_;
    std::unique_ptr<Vtandem_axi> model_;
};
