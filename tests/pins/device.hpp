// All that outlasts a power cut: the NVM, and what it owes the tenants. A copy is a snapshot.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "ledger.hpp"
#include "nvm_format.hpp"
#include "setup.hpp"
#include "store.hpp"

struct Device {
    Device(const Setup& with, Fill blank, Dice& dice)
        : setup(with), nvm(with.nvm_pages * kPageBytes), ledger(with) {
        nvm.fill(0, nvm.cells.size(), blank, dice);
    }

    Line block(uint64_t address) const {
        Line data;
        std::memcpy(data.data(), &nvm.cells[address], kBlockBytes);
        return data;
    }

    std::optional<NvmFormat> format() const {
        return NvmFormat::open([this](uint64_t address) { return block(address); });
    }

    bool is_blank() const {
        for (const uint64_t address : kSuperblocks) {
            if (std::memcmp(&nvm.cells[address], "TANDEMNV", 8) == 0) return false;
        }
        return true;
    }

    // An ordered format may drop the data, but only from the moment that the device is blank.
    void follow_format() {
        if (!format_ordered || !is_blank()) return;
        format_ordered = false;
        ledger.forget_persistent();
    }

    // Gives the addresses of the torn writes.
    std::vector<uint64_t> cut(Tear style, Dice& dice) {
        const std::vector<uint64_t> torn = nvm.cut(style, dice);
        ledger.cut();
        follow_format();
        format_ordered = false;
        return torn;
    }

    Setup setup;
    Store nvm;
    Ledger ledger;
    bool format_ordered = false;
    bool lies = false;  // see Medium
};
