// A chip with its media, tenants and software, from one reset to the next power cut.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "chip.hpp"
#include "chunks.hpp"
#include "device.hpp"
#include "dram.hpp"
#include "log.hpp"
#include "medium.hpp"
#include "observer.hpp"
#include "registers.hpp"
#include "tenant.hpp"

class Board {
public:
    // Resets the chip.
    Board(Chip& on, Device& with, uint64_t seed);

    // Programs and starts the core. Gives status.fault, which is 0 if it became ready.
    unsigned try_boot(bool order_format = false);
    // The same, but it must become ready. Over foreign data it orders a format.
    void boot(bool order_format = false);

    void tick();
    void wait(const char* what, const std::function<bool()>& done);
    void submit(unsigned port, const Burst& burst);  // unless a chunk's state bars it
    void finish_bursts();
    void settle();          // and swaps, gap moves and repairs, by a drain
    void finish_writing();  // also the leveler's, as for a clean power-off
    uint32_t read_register(uint64_t offset);

    bool irq() const { return chip.pins().irq != 0; }
    bool swapping() const { return (registers.status & TANDEM__STATUS__SWAPPING_bm) != 0; }
    unsigned fault() const;

    Chip& chip;
    Device& device;
    Dice dice;
    Log log;
    Observer observer;
    Dram dram;
    Medium nvm;
    Registers registers;
    Chunks chunks{*this};
    std::vector<Tenant> tenants;
    std::function<void()> after_cycle;  // it cuts the power by throwing

private:
    void reset();
    bool excuses(uint64_t address, bool read);

    bool serving_ = false;
};
