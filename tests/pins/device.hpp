// All that outlasts a power cut: the NVM, and what it owes the tenants. A copy is a snapshot.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "losses.hpp"
#include "nvm_format.hpp"
#include "setup.hpp"
#include "store.hpp"

constexpr size_t kMostBadLines = 14;  // what the shorter list of poison holds

struct Device {
    Device(const Setup& with, Fill fill, Dice& dice)
        : setup(with), nvm(with.nvm_pages * kPageBytes), foreign(fill == Fill::Noise) {
        if (fill != Fill::Zeros) nvm.fill(0, nvm.cells.size(), fill, dice);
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

    // An ordered format may drop the data, but only from the moment that the magic is gone. Until
    // it has wiped the head, marks there look foreign.
    void follow_format() {
        if (!format_ordered || !is_unmarked()) return;
        format_ordered = false;
        foreign |= std::exchange(has_marks, false);
        free_chunks = doubtful_chunks = 0;
        scoreboard.forget(kPersistBase, setup.persistent_pages() * kPageBytes);
    }

    // Whether a format has left anything but its superblocks, its records and bad lines.
    bool is_wiped() const {
        const NvmFormat layout = format().value();
        for (uint64_t line = 0; line < layout.lines; ++line) {
            const uint64_t first = layout.holder_of(line) * kMediaLineBytes;
            if (line < layout.base && (layout.spares_used != 0 || losses.causes != 0)) continue;
            if (nvm.fails_writes(first) && line < layout.base) continue;
            for (uint64_t at = first; at < first + kMediaLineBytes; at += kBlockBytes) {
                const bool is_record = line >= layout.rings() && at == first;
                if (!is_record && !is_superblock(at) && block(at) != Line{}) return false;
            }
        }
        return true;
    }

    void spoil(uint64_t line, Flaw flaw) {
        nvm.flaws[line] = flaw;
        losses.causes += nvm.fails_reads(line * kMediaLineBytes);
        losses.worn += nvm.fails_writes(line * kMediaLineBytes);
    }

    // Spoils a line at random, often one that is about to be used. Of the lines that stand in for
    // each other, in the head, the notes or a ring, only one is ever bad.
    void spoil_any(Dice& dice) {
        const NvmFormat layout = format().value();
        const uint64_t region = dice.below(layout.regions);
        const NvmFormat::Record& record = layout.records[region];
        const uint64_t gap = layout.base + record.gap + region;
        const uint64_t line = layout.holder_of(dice.pick(
            {dice.below(layout.lines), dice.below(layout.lines), dice.below(layout.lines), gap,
             record.gap == 0 ? gap : gap - layout.regions, layout.base - 1 - layout.spares_used,
             setup.record_address(region, record.moves + dice.below(3)) / kMediaLineBytes}));
        const auto group = [&](uint64_t held) {
            const uint64_t own = layout.stands_for(held).value_or(held);
            return held < setup.notes_end() ? kNever
                   : own >= layout.rings()  ? layout.lines + own % layout.regions
                                            : held;
        };
        if (!spoiled_groups.insert(group(line)).second) return;
        spoil(line, kFlaws[dice.below(std::size(kFlaws))]);
    }

    // Gives the addresses of the torn writes.
    std::vector<uint64_t> cut(Tear style, Dice& dice) {
        const std::vector<uint64_t> torn = nvm.cut(style, dice);
        scoreboard.cut();
        losses.pages.clear();
        scoreboard.forget(kVolatileBase, (setup.volatile_pages() + setup.loan_pages) * kPageBytes);
        follow_format();
        format_ordered = false;
        if (losses.causes + losses.worn != 0) note_doubts();
        return torn;
    }

    // A ring line that stays bad, for want of a spare, comes round again with every lap. One that
    // only fails writes cannot hide the newest record, but looks as if it might have held it.
    void note_doubts() {
        const std::optional<NvmFormat> layout = format();
        if (!layout || layout->spares_used != setup.spares) return;
        for (uint64_t region = 0; region < layout->regions; ++region) {
            const uint64_t newest = layout->records[region].moves;
            for (const uint64_t moves : {newest, newest + 1}) {
                const uint64_t line = setup.record_address(region, moves) / kMediaLineBytes;
                const uint64_t at = layout->holder_of(line) * kMediaLineBytes;
                if (nvm.fails_reads(at) || (moves != newest && nvm.fails_writes(at))) {
                    losses.doubts.emplace(region, moves);
                }
            }
        }
    }

    Setup setup;
    Store nvm;
    Scoreboard<kWordBytes> scoreboard;
    Losses losses;
    bool has_marks = false;
    uint32_t free_chunks = 0;
    uint32_t doubtful_chunks = 0;  // whose mark may or may not have changed on the NVM
    uint64_t chance_errors = 0;
    std::set<uint64_t> spoiled_groups;
    uint64_t spares_asked = setup.spares;  // a device of format 1 has none all the same
    bool foreign;                          // no format of it has finished, and one must be ordered
    bool format_ordered = false;
    bool lies = false;  // see Medium
};
