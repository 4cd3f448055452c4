// What the simulated SoCs' programs share: their main, their clock and their reset.
#pragma once

#include <verilated.h>

#include <exception>
#include <iostream>

template <typename Soc>
void cycle(Soc& soc) {
    soc.clk = 0;
    soc.eval();
    soc.clk = 1;
    soc.eval();
}

template <typename Soc>
void reset(Soc& soc) {
    constexpr int kResetCycles = 8;
    soc.serial_rx = soc.rst = 1;
    soc.contextp()->assertOn(false);
    for (int n = 0; n < kResetCycles; ++n) cycle(soc);
    soc.contextp()->assertOn(true);
    soc.rst = 0;
}

inline int run_soc(const char* name, int argc, char** argv, void (*run)(VerilatedContext&)) {
    VerilatedContext context;
    context.commandArgs(argc, argv);
    context.randReset(2);  // as after power-on, nothing may lean on a register's first value
    try {
        run(context);
    } catch (const std::exception& error) {
        std::cerr << name << ": " << error.what() << '\n';
        return 1;
    }
    return 0;
}
