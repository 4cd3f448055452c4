// Runs the bring-up SoC until it is killed, which is its power cut. fpga/tandem_fpga/simulation.py
// starts it, with the serial line and the SPI part's file already open.
#include <verilated.h>

#include <memory>
#include <optional>

#include "Vsoc_sim.h"
#include "plusargs.hpp"
#include "serial_line.hpp"
#include "soc_program.hpp"
#include "spi_part.hpp"

namespace {

[[noreturn]] void run(VerilatedContext& context) {
    const Plusargs given(context);
    SerialLine line(given.get<int>("serial"), given.get<unsigned>("bit_cycles"));
    std::optional<SpiPart> part;
    if (given.get<int>("part") >= 0) {
        part.emplace(given.get<int>("part"), given.get<int>("fram"), 1e9 / given.get<int>("hertz"));
    }

    const auto soc = std::make_unique<Vsoc_sim>(&context);
    soc->boot_on_spi = given.get<int>("boot_on_spi") != 0;
    soc->spi_miso = 1;
    for (reset(*soc);; cycle(*soc)) {
        soc->serial_rx = line.tick(soc->serial_tx);
        if (part) soc->spi_miso = part->tick(soc->spi_cs_n, soc->spi_sck, soc->spi_mosi);
    }
}

}  // namespace

int main(int argc, char** argv) { return run_soc("soc-sim", argc, argv, run); }
