// Damage to the superblocks and rings of a used device while it is off. It must then give the right
// data, or poison what is in doubt, or be refused. With `stride`, only every so many cases are
// tried.
#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "report.hpp"
#include "scenarios.hpp"
#include "traffic.hpp"

namespace {

// Four regions of 16 lines, with rings of 13.
constexpr Setup kSmall{8, 3, 32};
constexpr Setup kWithSpares{10, 4, 80, 8};

class Trials {
public:
    explicit Trials(const Options& options)
        : dice(options.number("seed")), stride_(options.number("stride", 1)) {}

    bool skips() { return dice.below(stride_) != 0; }

    // What recovery has repaired must also come up a second time.
    void judge(Device& damaged, const std::string& name, bool must_survive) {
        in_case(name, [&] {
            const uint64_t repairs = repaired_, refusals = refused_;
            with_power(damaged, dice, [this](Board& board) { boot(board); });
            require(refused_ == refusals || !must_survive, "it was refused");
            poisoned_ += damaged.losses.lines.size();
            if (repaired_ == repairs) return;
            damaged.cut(Tear::None, dice);
            with_power(damaged, dice, boot_and_read);
        });
    }

    void flip(const Device& device, uint64_t address, uint64_t bits) {
        Device damaged = device;
        damaged.nvm.cells[address] ^= static_cast<uint8_t>(bits);
        judge(damaged, "byte " + hex(address) + " ^ " + hex(bits), true);
    }

    // Each byte with one bit, all bits and some bits wrong.
    void flip_each_byte(const Device& device, uint64_t block) {
        for (uint64_t address = block; address < block + kBlockBytes; ++address) {
            for (const uint64_t bits :
                 {uint64_t{1} << dice.below(8), uint64_t{0xff}, dice.between(1, 0xfe)}) {
                if (!skips()) flip(device, address, bits);
            }
        }
    }

    void finish() const {
        report("counts", {{"correct", correct_},
                          {"repaired", repaired_},
                          {"poisoned", poisoned_},
                          {"refused", refused_}});
    }

    Dice dice;

private:
    void boot(Board& board) {
        const unsigned fault = board.try_boot();
        if (fault == 0) {
            repaired_ += board.observer.writes != 0;
            read_window(board);
            ++correct_;
            return;
        }

        // Without a spare, nothing can be recorded on two bad ring lines in a row.
        if (fault == kFaultMedium && board.device.setup.spares == 0 &&
            board.device.nvm.flaws.size() == 2) {
            ++refused_;
            return;
        }

        if (fault < kFaultDamaged || fault > kFaultMismatched) {
            throw DesignFailure("refused with fault " + std::to_string(fault));
        }
        for (unsigned port = 0; port < kPorts; ++port) {
            const uint64_t address = port == 0 ? kPersistBase : 0;
            board.submit(port, {address, 1, 0, {}});
            board.submit(port, {address, 1, 0, {Beat{{}, kWholeWord}}});
        }
        board.finish_writing();
        if (!board.irq()) throw DesignFailure("refused without an interrupt");
        if (board.observer.writes != 0) throw DesignFailure("a refused device was written");
        ++refused_;
    }

    uint64_t stride_;
    uint64_t correct_ = 0, repaired_ = 0, poisoned_ = 0, refused_ = 0;
};

// Every ring has wrapped. The gaps are overwritten, as by a copy that was cut short, so that
// falling back by even one record gives wrong data. If its lines are `alike`, no comparison of two
// slots shows that a move has been made.
Device used_device(Dice& dice, const Setup& setup = kSmall, bool alike = false) {
    Device device(setup, Fill::Noise, dice);
    with_power(device, dice, [&](Board& board) {
        board.boot();
        fill_window(board);
        for (uint64_t region = 0; region < setup.regions(); ++region) {
            const uint64_t ring = setup.ring_lines(region);
            const uint64_t moves = board.dice.between(ring + 1, 3 * ring);
            while (board.observer.record(region).moves < moves) {
                if (board.log.cycle > 1'000'000) throw DesignFailure("hang: the gap does not move");
                hammer(board, region);
            }
        }
        board.finish_bursts();
        for (uint64_t line = 0; alike && line < setup.persistent_pages() * kPageLines; ++line) {
            const std::vector<Beat> zeros(kLineWords, Beat{{}, kWholeWord});
            board.submit(0, {kPersistBase + line * kMediaLineBytes, kLineWords, 0, zeros});
        }
        board.finish_writing();
    });
    device.cut(Tear::All, dice);

    const NvmFormat format = device.format().value();
    for (uint64_t region = 0; region < format.regions; ++region) {
        const uint64_t gap = format.base + format.records[region].gap + region;
        device.nvm.fill(gap * kMediaLineBytes, kMediaLineBytes, Fill::Noise, dice);
    }
    return device;
}

// Runs the region's next move until all of its record is in the NVM's buffer, and takes it out.
// `moved` becomes the tenants' address of the line.
Burst intercept_record(Device& device, uint64_t region, uint64_t& moved, Dice& dice) {
    Burst record;
    with_power(device, dice, [&](Board& board) {
        board.boot();
        auto& buffered = device.nvm.buffered;
        while (record.beats.empty()) {
            if (board.log.cycle > 100'000) throw DesignFailure("hang: the gap does not move");
            hammer(board, region);
            const auto found = std::find_if(buffered.begin(), buffered.end(), [&](const auto& w) {
                return kSmall.in_rings(w.address) && w.beats.size() == w.length &&
                       w.address / kMediaLineBytes % kSmall.regions() == region;
            });
            if (found == buffered.end()) continue;
            record = *found;
            buffered.erase(found);
        }
        moved = board.observer.next_to_move(region);
    });
    device.cut(Tear::Mixed, dice);
    return record;
}

enum class Copy { Old, New, AllButOne };
constexpr std::pair<Copy, const char*> kCopies[] = {
    {Copy::Old, "old"}, {Copy::New, "new"}, {Copy::AllButOne, "one byte short"}};

uint8_t byte_of(const Burst& write, uint64_t address) {
    return write.beat_at(address).data[address % kWordBytes];
}

// Writes one of the record's two copies. Gives the address of the one byte left out, or kNever.
uint64_t tear_copy(Device& device, const Burst& record, uint64_t which, Copy state, Dice& dice) {
    if (state == Copy::Old) return kNever;
    std::vector<uint64_t> changes;
    for (uint64_t i = 0; i < kBlockBytes / 2; ++i) {
        const uint64_t at = record.address + which * kBlockBytes / 2 + i;
        if (device.nvm.cells[at] != byte_of(record, at)) changes.push_back(at);
    }
    const uint64_t spared = state == Copy::New ? kNever : changes.at(dice.below(changes.size()));
    for (const uint64_t at : changes) {
        if (at != spared) device.nvm.cells[at] = byte_of(record, at);
    }
    return spared;
}

// Overwrites a line, and gives its address for the case's name.
std::string lose(Device& device, uint64_t address, Flaw flaw, Dice& dice) {
    device.nvm.fill(address, kMediaLineBytes, kFills[dice.below(std::size(kFills))], dice);
    if (flaw != Flaw::None) device.nvm.flaws[address / kMediaLineBytes] = flaw;
    return " " + hex(address);
}

}  // namespace

void damage_bytes(const Options& options) {
    Trials trials(options);
    const Device device = used_device(trials.dice);
    for (const uint64_t address : kSuperblocks) trials.flip_each_byte(device, address);
    for (uint64_t line = kSmall.rings(); line < kSmall.lines(); ++line) {
        trials.flip_each_byte(device, line * kMediaLineBytes);
    }
    trials.finish();
}

// Loses each line of each ring and of the head, and each pair of a ring's. One must be survived,
// and each may cost a line of data only if it held the newest record, or would hold the next.
void damage_lines(const Options& options) {
    Trials trials(options);
    Dice& dice = trials.dice;
    const Device device = used_device(dice);
    const NvmFormat format = device.format().value();

    const auto lose_somehow = [&dice](Device& damaged, uint64_t address) {
        const auto flaw = static_cast<Flaw>(dice.pick({0, 0, 2, 3}));  // none, unreadable or dead
        return lose(damaged, address, flaw, dice);
    };

    for (uint64_t at = 0; at < kHeadBytes; at += kMediaLineBytes) {
        Device damaged = device;
        trials.judge(damaged, "line" + lose_somehow(damaged, at), true);
    }
    for (uint64_t region = 0; region < kSmall.regions(); ++region) {
        const uint64_t newest = format.records[region].moves, ring = kSmall.ring_lines(region);
        for (uint64_t first = 0; first < ring; ++first) {
            for (uint64_t second = first; second < ring; ++second) {
                const bool single = first == second;
                if (!single && trials.skips()) continue;
                Device damaged = device;
                std::string name = "lines";
                for (const uint64_t age : std::set{first, second}) {
                    name += lose_somehow(damaged, kSmall.record_address(region, newest - age));
                    damaged.losses.causes += age == 0 || age == ring - 1 || !single;
                }
                trials.judge(damaged, name, single);
            }
        }
    }
    trials.finish();
}

// Loses a region's two newest records at once, in each way. The two lines that they moved must be
// right or poisoned.
void damage_newest(const Options& options) {
    Trials trials(options);
    const Setup& setup = options.number("spares") ? kWithSpares : kSmall;
    const Device device = used_device(trials.dice, setup, options.number("alike"));
    const uint64_t region = trials.dice.below(setup.regions());
    const uint64_t newest = device.format().value().records[region].moves;

    constexpr Flaw kLosses[] = {Flaw::None, Flaw::Unreadable, Flaw::Dead};
    for (const Flaw older : kLosses) {
        for (const Flaw newer : kLosses) {
            Device damaged = device;
            damaged.losses.causes += 2;
            std::string name = "lines";
            name += lose(damaged, setup.record_address(region, newest - 1), older, trials.dice);
            name += lose(damaged, setup.record_address(region, newest), newer, trials.dice);
            trials.judge(damaged, name, setup.spares != 0 || damaged.nvm.flaws.size() < 2);
        }
    }
    trials.finish();
}

// A record is torn, the device recovers, and the line of that move is written. After that, one
// damaged byte must not make recovery decide the other way. A region's first write starts another
// move, whose record would mend things, so the power also goes the moment the write is answered.
void damage_after_tear(const Options& options) {
    Trials trials(options);
    Dice& dice = trials.dice;
    Device before = used_device(dice);
    uint64_t moved = 0;
    const Burst record = intercept_record(before, dice.below(kSmall.regions()), moved, dice);

    const auto attempt = [&](Copy first, Copy second, bool clean) {
        Device device = before;
        const uint64_t missing[] = {tear_copy(device, record, 0, first, dice),
                                    tear_copy(device, record, 1, second, dice)};
        with_power(device, dice, [&](Board& board) {
            boot_and_read(board);
            write_line(board, moved);
            if (clean) board.finish_writing();
        });
        device.cut(Tear::None, dice);
        trials.flip_each_byte(device, record.address);

        // The worst damage is the one that finishes the torn write.
        for (const uint64_t address : missing) {
            if (address == kNever) continue;
            const uint64_t bits = device.nvm.cells[address] ^ byte_of(record, address);
            if (bits != 0) trials.flip(device, address, bits);
        }
    };

    for (const auto& [first, first_name] : kCopies) {
        for (const auto& [second, second_name] : kCopies) {
            for (const bool clean : {true, false}) {
                const std::string name = std::string("copies ") + first_name + " and " +
                                         second_name + (clean ? ", clean power-off" : ", cut");
                in_case(name, [&, a = first, b = second] { attempt(a, b, clean); });
            }
        }
    }
    trials.finish();
}
