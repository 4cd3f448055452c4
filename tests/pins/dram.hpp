// The DRAM tier: a Medium on the core's AXI port or, with kLanes, the chips behind LiteDRAM. Both
// hold noise at power-on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "Vtandem_axi.h"
#include "dfi_model.hpp"
#include "medium.hpp"

class AxiDram {
public:
    AxiDram(Vtandem_axi& pins, uint64_t bytes, Log& log, uint64_t seed)
        : store(bytes),
          medium_("DRAM", AXI_PINS(pins.m_axi_dram_, 0), pins.m_axi_dram_awcache, kDramBase, store,
                  log, seed) {}

    // Of a large one, only the top gets noise. The page table is there.
    void power_on(Dice& dice) {
        const uint64_t noisy = std::min<uint64_t>(store.cells.size(), 64 << 20);
        store.fill(store.cells.size() - noisy, noisy, Fill::Noise, dice);
    }

    void shuffle(uint64_t rarity) { medium_.shuffle(rarity); }
    void drive() { medium_.drive(); }

    // Gives the errors that it has drawn.
    uint64_t sample() {
        medium_.sample();
        return std::exchange(medium_.chance_errors, 0);
    }

    void flip(uint64_t bit) { store.cells[bit / 8] ^= static_cast<uint8_t>(1 << bit % 8); }

    Store store;

private:
    Medium medium_;
};

// LiteDRAM has its own stalls and order, and no way to report an error.
template <typename Pins>
class LiteDram {
public:
    LiteDram(Pins& pins, uint64_t bytes, Log&, uint64_t) : pins_(pins), bytes_(bytes) {}

    void power_on(Dice& dice) {
        chips_.cells().install(bytes_ / kLineBytes, [seed = dice.roll()](uint64_t line) {
            Dice own(seed + line);
            Line noise;
            std::generate(noise.begin(), noise.end(), [&] { return own.roll(); });
            return noise;
        });
    }

    static void shuffle(uint64_t) {}
    void drive() { chips_.drive(pins_); }

    uint64_t sample() {
        chips_.sample(pins_);
        return 0;
    }

    void flip(uint64_t bit) {
        const uint64_t line = bit / 8 / kLineBytes;
        Line data = chips_.cells().read(line);
        data[bit / 64 % data.size()] ^= uint64_t{1} << bit % 64;
        chips_.cells().write(line, data, UINT64_MAX);
    }

private:
    Pins& pins_;
    uint64_t bytes_;
    DfiModel chips_;
};

using Dram = std::conditional_t<kLanes == 0, AxiDram, LiteDram<Vtandem_axi>>;
