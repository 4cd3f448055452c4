// All that outlasts a power cut: the NVM, and what it owes the tenants. A copy is a snapshot.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "nvm_format.hpp"
#include "setup.hpp"
#include "store.hpp"

struct Device {
    Device(const Setup& with, Fill fill, Dice& dice)
        : setup(with), nvm(with.nvm_pages * kPageBytes), foreign(fill == Fill::Noise) {
        nvm.fill(0, nvm.cells.size(), fill, dice);
    }

    Line block(uint64_t address) const {
        Line data;
        std::memcpy(data.data(), &nvm.cells[address], kBlockBytes);
        return data;
    }

    std::optional<NvmFormat> format() const {
        return NvmFormat::open([this](uint64_t address) { return block(address); });
    }

    bool is_unmarked() const {
        for (const uint64_t address : kSuperblocks) {
            if (std::memcmp(&nvm.cells[address], "TANDEMNV", 8) == 0) return false;
        }
        return true;
    }

    // An ordered format may drop the data, but only from the moment that the magic is gone.
    void follow_format() {
        if (!format_ordered || !is_unmarked()) return;
        format_ordered = false;
        scoreboard.forget(kPersistBase, setup.persistent_pages() * kPageBytes);
    }

    // Whether a format has left anything but its superblocks and records.
    bool is_wiped() const {
        for (uint64_t at = 0; at < nvm.cells.size(); at += kBlockBytes) {
            const bool is_record = setup.in_rings(at) && at % kMediaLineBytes == 0;
            if (!is_record && !is_superblock(at) && block(at) != Line{}) return false;
        }
        return true;
    }

    // Gives the addresses of the torn writes.
    std::vector<uint64_t> cut(Tear style, Dice& dice) {
        const std::vector<uint64_t> torn = nvm.cut(style, dice);
        scoreboard.cut();
        scoreboard.forget(kVolatileBase, setup.volatile_pages() * kPageBytes);
        follow_format();
        format_ordered = false;
        return torn;
    }

    Setup setup;
    Store nvm;
    Scoreboard<kWordBytes> scoreboard;
    bool foreign;  // no format of it has finished, and one must be ordered
    bool format_ordered = false;
    bool lies = false;  // see Medium
};
