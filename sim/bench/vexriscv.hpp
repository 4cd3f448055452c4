// The real policy CPU, with memories of its own that answer in two of its cycles, as LiteX's do. It
// is a Verilated model by itself, so that it can run faster than the core, and costs nothing while
// it waits.
#pragma once

#include <array>
#include <vector>

#include "Vpolicy_cpu.h"
#include "policy_cpu.hpp"

class VexRiscv final : public PolicyCpu {
public:
    VexRiscv(const Options& options, Vtandem_sim& core, axi::LiteManager& registers);
    ~VexRiscv() override { cpu_.final(); }

    void step() override;

private:
    struct Memory {
        uint32_t base;
        std::vector<uint32_t> words;
    };

    static Memory load(uint32_t base, const std::string& path);

    uint64_t pc() const override { return cpu_.pc; }
    void grow_heap(uint32_t bytes) override { memories_.back().words.resize(bytes / 4); }

    uint32_t* word_at(uint32_t address, bool write);
    void cycle();
    void serve();

    Vpolicy_cpu cpu_;
    std::array<Memory, 5> memories_;  // the code, the data, the stacks and the heap
    uint64_t speed_;

    std::optional<uint32_t> answer_;
    bool serving_ = false;
    unsigned waited_ = 0;  // cycles in SIM_WAIT
};
