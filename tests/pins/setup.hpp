// What software writes to the registers before it starts the core, and the geometry that
// docs/nvm-format.md derives from it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bus.hpp"
#include "nvm_format.hpp"

constexpr uint64_t kSuperblocks[] = {0, 1024};
constexpr uint64_t kHeadBytes = 2048;
constexpr uint64_t kProbeByte = 960;
constexpr uint64_t kEndBytes = 128 << 10;
constexpr uint64_t kBlockBytes = 64;  // a superblock, or both copies of a record
constexpr uint64_t kSample = 2048;    // pages; more than any small device has

constexpr bool is_superblock(uint64_t address) {
    return address == kSuperblocks[0] || address == kSuperblocks[1];
}

// status.fault
constexpr unsigned kFaultTable = 2, kFaultRecords = 4, kFaultBlank = 5;
constexpr unsigned kFaultDamaged = 6, kFaultMismatched = 8, kFaultMedium = 9;
constexpr unsigned kFaultForeign = 10, kFaultWraps = 11, kFaultPoison = 12;

struct Setup {
    uint64_t nvm_pages = 0;
    uint64_t interval = 0;
    uint64_t region_lines = 0;
    uint64_t spares = 0;
    uint64_t leveling = 2;
    uint64_t persistent_percent = 100;
    uint64_t dram_pages = 2;
    uint64_t policy = 0;
    uint64_t epoch = 1000;
    uint64_t scheduler = 0;
    uint64_t loan_pages = 0;
    uint64_t mirror_frames = 0;

    uint64_t lines() const { return nvm_pages * kPageLines; }

    uint64_t regions() const {
        uint64_t count = 1;
        while (lines() / count > region_lines) count *= 2;
        return count;
    }

    uint64_t notes_end() const { return NvmFormat::notes_bytes(spares) / kMediaLineBytes; }
    uint64_t base() const { return (notes_end() + spares + regions() - 1) / regions() * regions(); }

    // 0 if the device is too small.
    uint64_t data_lines() const {
        uint64_t granule = std::max<uint64_t>(regions(), 32);
        while (512 * granule <= lines()) granule *= 2;
        const uint64_t kept = base() + 3 * regions() + lines() / (interval + 1);
        return (lines() - std::min(kept, lines())) / granule * granule;
    }

    // cppcheck-suppress functionStatic ; it takes data_lines for NvmFormat's
    uint64_t rings() const { return base() + data_lines() + regions(); }
    uint64_t ring_lines(uint64_t region) const {
        return (lines() - rings() - region + regions() - 1) / regions();
    }

    // The address of the ring line that takes a region's record of that many moves.
    uint64_t record_address(uint64_t region, uint64_t moves) const {
        return (rings() + moves % ring_lines(region) * regions() + region) * kMediaLineBytes;
    }

    bool in_rings(uint64_t address) const { return address >= rings() * kMediaLineBytes; }

    bool in_notes(uint64_t address) const {
        return address < notes_end() * kMediaLineBytes && !is_superblock(address);
    }
    bool in_spares(uint64_t address) const {
        return address / kMediaLineBytes >= notes_end() && address / kMediaLineBytes < base();
    }

    // cppcheck-suppress functionStatic
    uint64_t frames() const { return data_lines() / kPageLines; }
    uint64_t persistent_pages() const {
        return std::min((frames() * persistent_percent + 99) / 100, kSample / 2);
    }
    uint64_t table_pages() const {
        return ((2 * dram_pages + frames() + loan_pages) * 16 - 1) / kPageBytes + 1;
    }
    uint64_t table_frame() const { return dram_pages - table_pages(); }
    uint64_t dram_frames() const { return table_frame() - mirror_frames; }
    uint64_t volatile_pages() const { return dram_frames() + frames() - persistent_pages(); }

    // The volatile pages that tenants use are this far apart. Those on loan are all used.
    uint64_t stride() const { return volatile_pages() / kSample | 1; }
    uint64_t in_sample(uint64_t page) const {
        return page < volatile_pages() ? page - page % stride() : page;
    }

    // cppcheck-suppress functionStatic
    uint64_t chunk_pages() const {
        const uint64_t least = (persistent_pages() + 31) / 32;
        uint64_t size = 1;
        while (size < least) size *= 2;
        return size;
    }

    // Where tenants find a line of the data, unless its page has been swapped.
    uint64_t address_of(uint64_t line) const {
        const uint64_t frame = line / kPageLines;
        const uint64_t offset = line % kPageLines * kMediaLineBytes;
        const uint64_t page = frames() - 1 - frame;
        if (page < persistent_pages()) return kPersistBase + page * kPageBytes + offset;
        return kVolatileBase + (dram_frames() + frame) * kPageBytes + offset;
    }
};
