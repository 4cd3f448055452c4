// Devices that start-up must not take for blank: one that wakes late, one with foreign data, and
// one that is smaller than the core thinks. With `stride`, only every so many cases are tried.
#include <string>

#include "report.hpp"
#include "scenarios.hpp"
#include "traffic.hpp"

namespace {

// Boots with a part that sleeps through `words`. Gives status.fault.
unsigned boot_asleep(Device& device, uint64_t& words, bool ordered, Dice& dice) {
    unsigned fault = 0;
    with_power(device, dice, [&](Board& board) {
        board.nvm.asleep_for = words;
        board.nvm.floats_at = board.dice.percent(50) ? 0xff : 0;
        fault = board.try_boot(ordered);
        words = board.nvm.words;
        if (fault == 0) read_window(board);
        require(fault == 0 || board.irq(), "refused without an interrupt");
    });
    device.cut(Tear::All, dice);
    return fault;
}

// Boots a device that must be refused without a write.
void expect_foreign(Device device, Dice& dice) {
    with_power(device, dice, [](Board& board) {
        const unsigned fault = board.try_boot();
        require(fault == kFaultForeign, "foreign data gave fault " + std::to_string(fault));
        board.finish_writing();
        require(board.observer.writes == 0, "a device with foreign data was written");
    });
}

// A tiny device whose first format has written both drafts.
Device drafted(Fill fill, Dice& dice) {
    Device device(kTiny, fill, dice), cut = device;
    with_power(device, dice, [&](Board& board) {
        board.after_cycle = [&] {
            if (cut.nvm.cells[kSuperblocks[1] + 8] != 2) cut = device;  // the version
        };
        board.boot();
    });
    cut.cut(Tear::None, dice);
    return cut;
}

}  // namespace

// The part wakes after each number of words that start-up can read and write before it gives up.
// The first and the last words, where it decides and probes, are tried whatever the stride.
void wake_late(const Options& options) {
    constexpr uint64_t kProbeWords = 3 * kBlockBytes / kWordBytes;  // read, written, read
    constexpr uint64_t kEdgeWords = kProbeWords + 8;
    Dice dice(options.number("seed"));
    const Device before = device_named(options.text("device"), dice);
    uint64_t in_time = 0, too_late = 0;

    for (const bool ordered : {false, true}) {
        Device absent = before;
        uint64_t patience = kNever;
        require(boot_asleep(absent, patience, ordered, dice) == kFaultMedium, "an absent part");

        for (uint64_t asleep = 1; asleep <= patience; ++asleep) {
            const bool at_edge = asleep <= kEdgeWords || patience - asleep <= kEdgeWords;
            if (!at_edge && dice.below(options.number("stride", 1)) != 0) continue;
            const std::string name = ordered ? "an ordered format, waking after " : "waking after ";
            in_case(name + std::to_string(asleep) + " words", [&] {
                Device device = before;
                uint64_t words = asleep;
                const unsigned fault = boot_asleep(device, words, ordered, dice);
                ++(fault == kFaultMedium ? too_late : in_time);
                const bool foreign = before.foreign && !ordered;
                require(fault == kFaultMedium || fault == (foreign ? kFaultForeign : 0),
                        "fault " + std::to_string(fault));
                const bool in_probe = patience - asleep <= kProbeWords;
                require(fault != kFaultMedium || in_probe || ordered, "refused, though it woke");
                if (foreign) {
                    // The probe must write before it can know that the part is awake.
                    if (in_probe) device.nvm.cells[kProbeByte] = before.nvm.cells[kProbeByte];
                    return require(device.nvm.cells == before.nvm.cells,
                                   "foreign data was overwritten");
                }
                // Only a format's first words can leave a part that is neither whole nor blank.
                const bool again = ordered && fault != 0;
                with_power(device, dice, [again](Board& board) {
                    board.boot(again);
                    read_window(board);
                });
            });
        }
    }
    report("counts", {{"woke_in_time", in_time}, {"woke_too_late", too_late}});
}

// One byte differs from the rest. Within 128 KiB of either end that is foreign data, also in the
// head of a device whose format was cut short. Between the ends it is wiped with everything else.
void refuse_foreign(const Options& options) {
    constexpr Setup kLarge{kNvmBytes / kPageBytes, 100, 50'000};
    static_assert(kNvmBytes > 2 * kEndBytes);
    Dice dice(options.number("seed"));
    uint64_t refused = 0, formatted = 0;

    const auto with_byte = [&dice](Device device, uint64_t at, bool wipeable) {
        device.nvm.cells[at] ^= static_cast<uint8_t>(wipeable ? 0xff : dice.pick({0x10, 0x80}));
        return device;
    };
    const auto skips = [&] { return dice.below(options.number("stride", 1)) != 0; };
    const auto refuse = [&](const Device& device, uint64_t at, bool wipeable) {
        in_case("byte " + hex(at), [&] { expect_foreign(with_byte(device, at, wipeable), dice); });
        ++refused;
    };

    for (const Fill fill : {Fill::Zeros, Fill::Ones}) {
        const Device tiny(kTiny, fill, dice), large(kLarge, fill, dice), cut = drafted(fill, dice);
        for (uint64_t at = 0; at < kHeadBytes; ++at) {
            if (at != kProbeByte && skips()) continue;
            // In a superblock's place, the magic and the zeros cannot come from a torn draft.
            const uint64_t offset = at % kBlockBytes;
            if (is_superblock(at - offset)) {
                if (offset < 8 || (offset >= 50 && offset < 60)) refuse(tiny, at, false);
                continue;
            }
            refuse(tiny, at, dice.percent(50));
            refuse(cut, at, false);
        }
        refuse(tiny, tiny.nvm.cells.size() - 1, true);
        for (const uint64_t at :
             {kHeadBytes, kEndBytes - 1, kNvmBytes - kEndBytes, kNvmBytes - 1}) {
            refuse(large, at, dice.percent(50));
        }
        for (const uint64_t at : {kEndBytes, kNvmBytes - kEndBytes - 1}) {
            Device device = with_byte(large, at, false);
            in_case("byte " + hex(at), [&] { with_power(device, dice, boot_and_read); });
            ++formatted;
        }
    }
    report("counts", {{"refused", refused}, {"formatted", formatted}});
}

// The part's addresses wrap after each number of pages below the size that the core is given. If
// that is a power of two, as in real parts, the refusal must come before the wipe.
void refuse_small(const Options& options) {
    Dice dice(options.number("seed"));
    uint64_t refused = 0;
    for (uint64_t pages = kTiny.nvm_pages; pages <= 17; ++pages) {
        for (uint64_t real = 1; real < pages; ++real) {
            if (dice.below(options.number("stride", 1)) != 0) continue;
            Device device({pages, 3, 32}, kFills[dice.below(std::size(kFills))], dice);
            const uint64_t last = real * kPageBytes - 1;
            const uint8_t before = device.nvm.cells[last];
            const auto boot = [&](Board& board) {
                board.nvm.wraps_at = real * kPageBytes;
                const unsigned fault = board.try_boot(device.foreign);
                require(fault == kFaultWraps, "fault " + std::to_string(fault));
            };
            in_case(std::to_string(real) + " pages for " + std::to_string(pages), [&] {
                for (int boots = 0; boots < 2; ++boots) {
                    with_power(device, dice, boot);
                    device.cut(Tear::All, dice);
                }
                require((real & (real - 1)) != 0 || device.nvm.cells[last] == before,
                        "it was wiped");
            });
            ++refused;
        }
    }
    report("counts", {{"refused", refused}});
}
