// The system around the policy's CPU: its own memories, a console, and bridges to the registers of
// the core and of the traffic generator. It has no way to the memory that the core manages.
//
// Its memories answer in two of the CPU's cycles, as LiteX's do. The CPU is a Verilated model of
// its own, so that it can run faster than the core, and costs nothing while it waits.
#pragma once

#include <array>
#include <fstream>
#include <optional>
#include <vector>

#include "Vpolicy_cpu.h"
#include "Vtandem_sim.h"
#include "axi_lite_manager.hpp"

class PolicyCpu {
public:
    PolicyCpu(VerilatedContext& context, const Options& options, axi::LiteManager& registers);
    PolicyCpu(const PolicyCpu&) = delete;
    PolicyCpu& operator=(const PolicyCpu&) = delete;
    ~PolicyCpu() { cpu_.final(); }

    // Call once a cycle of the core, before the clock edge.
    void step(Vtandem_sim& core);

    bool starting() const { return state_ == 0; }
    bool stopped() const;
    void let_run() { released_ = true; }
    void ask_to_stop() { stop_ = true; }

    // For firmware that no longer answers: halts it, and reports where it was.
    void give_up();

private:
    struct Memory {
        uint32_t base;
        std::vector<uint32_t> words;
    };
    struct BadAccess {
        uint32_t address, pc;
    };

    static Memory load(uint32_t base, const std::string& path);

    uint32_t* word_at(uint32_t address, bool write);
    bool is_device(uint32_t address) const;
    void cycle(Vtandem_sim& core);
    void serve(Vtandem_sim& core);
    void serve_traffic(Vtandem_sim& core, uint32_t word);
    void serve_control(uint32_t word);

    Vpolicy_cpu cpu_;
    axi::LiteManager& registers_;
    std::array<Memory, 4> memories_;  // the code, the data and the stacks
    std::ofstream console_;
    uint64_t speed_;

    std::optional<uint32_t> answer_;
    bool serving_ = false;
    bool traffic_changed_ = false;
    unsigned waited_ = 0;  // cycles in SIM_WAIT
    std::optional<BadAccess> bad_;
    uint32_t state_ = 0;
    bool released_ = false;
    bool stop_ = false;
};
