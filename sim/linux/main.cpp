// Runs the Linux SoC until it is killed, which is its power cut. fpga/tandem_fpga/linux/machine.py
// starts it, with the serial line and the NVM's file already open.
#include <sys/mman.h>
#include <verilated.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "Vlinux_sim.h"
#include "Vlinux_sim__Dpi.h"
#include "plusargs.hpp"
#include "serial_line.hpp"
#include "soc_program.hpp"

namespace {

constexpr size_t kBurstBytes = 16;

uint8_t* cells;  // of all the chips

// They hold noise at power-on, but for those at the top that play the NVM, which are its file.
void power_cells(size_t bytes, int nvm, size_t nvm_bytes) {
    constexpr int kAccess = PROT_READ | PROT_WRITE;
    cells = static_cast<uint8_t*>(mmap(nullptr, bytes, kAccess, MAP_PRIVATE | MAP_ANON, -1, 0));
    if (cells == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "the DRAM");
    std::generate_n(cells, bytes, std::minstd_rand());
    if (nvm >= 0 && mmap(cells + bytes - nvm_bytes, nvm_bytes, kAccess, MAP_SHARED | MAP_FIXED, nvm,
                         0) == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category(), "the NVM's file");
    }
}

// It ends once the serial line has been silent for +patience cycles, unless that is 0.
void run(VerilatedContext& context) {
    const Plusargs given(context);
    std::filesystem::current_path(given.text("memories"));  // where the ROMs' contents are
    power_cells(given.get<size_t>("chip_bytes"), given.get<int>("nvm"),
                given.get<size_t>("nvm_bytes"));
    SerialLine line(given.get<int>("serial"), given.get<unsigned>("bit_cycles"));
    const auto patience = given.get<uint64_t>("patience");

    const auto soc = std::make_unique<Vlinux_sim>(&context);
    reset(*soc);
    for (uint64_t silent = 0; patience == 0 || silent < patience; cycle(*soc)) {
        silent = soc->serial_tx ? silent + 1 : 0;
        soc->serial_rx = line.tick(soc->serial_tx);
    }
}

}  // namespace

void cells_read(int burst, svBitVecVal* data) {
    std::memcpy(data, cells + static_cast<size_t>(burst) * kBurstBytes, kBurstBytes);
}

void cells_write(int burst, const svBitVecVal* data, int mask) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(data);
    for (size_t n = 0; n < kBurstBytes; ++n) {
        if (!(mask >> n & 1)) cells[static_cast<size_t>(burst) * kBurstBytes + n] = bytes[n];
    }
}

int main(int argc, char** argv) { return run_soc("linux-sim", argc, argv, run); }
