// Runs the bring-up SoC until it is killed, which is its power cut. fpga/tandem_fpga/simulation.py
// starts it, with the serial line and the SPI part's file already open.
#include <verilated.h>

#include <iostream>
#include <memory>
#include <optional>

#include "Vsoc_sim.h"
#include "plusargs.hpp"
#include "serial_line.hpp"
#include "spi_part.hpp"

namespace {

[[noreturn]] void run(VerilatedContext& context) {
    constexpr int kResetCycles = 8;
    const Plusargs given(context);
    SerialLine line(given.get<int>("serial"), given.get<unsigned>("bit_cycles"));
    std::optional<SpiPart> part;
    if (given.get<int>("part") >= 0) {
        part.emplace(given.get<int>("part"), given.get<int>("fram"), 1e9 / given.get<int>("hertz"));
    }

    context.randReset(2);  // as after power-on, nothing may lean on a register's first value
    const auto soc = std::make_unique<Vsoc_sim>(&context);
    const auto cycle = [&] {
        soc->clk = 0;
        soc->eval();
        soc->clk = 1;
        soc->eval();
    };
    soc->boot_on_spi = given.get<int>("boot_on_spi") != 0;
    soc->serial_rx = soc->spi_miso = soc->rst = 1;
    context.assertOn(false);
    for (int n = 0; n < kResetCycles; ++n) cycle();
    context.assertOn(true);
    for (soc->rst = 0;; cycle()) {
        soc->serial_rx = line.tick(soc->serial_tx);
        if (part) soc->spi_miso = part->tick(soc->spi_cs_n, soc->spi_sck, soc->spi_mosi);
    }
}

}  // namespace

int main(int argc, char** argv) {
    VerilatedContext context;
    context.commandArgs(argc, argv);
    try {
        run(context);
    } catch (const std::exception& error) {
        std::cerr << "soc-sim: " << error.what() << '\n';
        return 1;
    }
}
