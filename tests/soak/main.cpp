// The soak: `seed=N requests=N`. `state=N` draws the chips' initial state apart from the rest, and
// `mishaps=N` is the percentage of phases with media errors, of those with a flipped bit, and
// of those in which a line of the NVM goes bad for good. Service must go on after the last.
//
// Random devices live through power cycles. Each cycle has phases of random traffic, stalls,
// register writes and mishaps, and ends in a power cut at a random moment.
#include <map>
#include <memory>
#include <string>

#include "board.hpp"
#include "report.hpp"
#include "software.hpp"
#include "traffic.hpp"

namespace {

struct PowerCut {};

Setup random_setup(Dice& dice) {
    const uint64_t most_dram = kDramBytes / kPageBytes, most_nvm = kNvmBytes / kPageBytes;
    Setup setup;
    do {
        setup.nvm_pages = dice.between(2, most_nvm / dice.pick({1, 1, 2, 4}));
        setup.dram_pages = dice.between(2, most_dram / dice.pick({1, 1, 2, 4}));
        setup.interval = dice.pick({1, 3, 20, 20, 100, 100, 100, 1000});
        setup.region_lines = dice.pick({32, 200, 1024, 1024, 50'000});
        if (kGigabytes) setup.interval = dice.pick({300, 1000}), setup.region_lines = kRegionLines;
        setup.spares = kHasWear ? dice.pick({0, 3, 20, kSpares}) : 0;
        setup.persistent_percent = dice.pick({0, 10, 10, 30, 60, 100});
        setup.mirror_frames = kHasMirrors ? dice.pick({0, 0, 1, 4}) : 0;
        setup.loan_pages = kHasLending && dice.percent(70) ? setup.persistent_pages() : 0;
    } while (setup.frames() == 0 || setup.table_pages() + setup.mirror_frames >= setup.dram_pages ||
             setup.regions() > 32);
    setup.leveling = kHasWear ? dice.pick({0, 1, 2, 2, 2}) : 0;
    return setup;
}

class Soak {
public:
    explicit Soak(const Options& options)
        : dice_(options.number("seed")),
          states_(options.number("state", options.number("seed"))),
          requests_(options.number("requests")),
          mishaps_(static_cast<unsigned>(options.number("mishaps", 4))) {}

    void run() {
        while (total_.answers < requests_) {
            const Setup setup = random_setup(dice_);
            Device device(setup, kFills[kGigabytes ? 0 : dice_.below(std::size(kFills))], dice_);
            if (kGigabytes) power_cycle(device, [](Board& board) { board.boot(); });
            for (uint64_t cuts = dice_.between(1, 6); cuts != 0 && total_.answers < requests_;
                 --cuts) {
                power_cycle(device, [this](Board& board) { serve(board); });
            }
            power_cycle(device, [](Board& board) {
                if (start(board, board.device.foreign)) read_back(board, true);
            });
            bad_lines_ += device.spoiled_groups.size();
            lines_lost_ += device.losses.lines.size();
            if (const auto format = device.format()) spares_used_ += format->spares_used;
        }
        report("counts", {{"requests", total_.answers},
                          {"words_checked", total_.checked_words},
                          {"cycles", total_.cycle},
                          {"register_writes", software_.writes},
                          {"table_misses", misses_},
                          {"pages_emptied", software_.emptied},
                          {"swaps", swaps_},
                          {"mirrors_seen", software_.mirrors},
                          {"chunks_lent", lent_},
                          {"chunks_claimed", claimed_},
                          {"gap_moves", moves_},
                          {"power_cuts", cuts_},
                          {"media_errors", total_.media_errors},
                          {"flipped_bits", total_.flips},
                          {"corrected_bits", corrected_},
                          {"stops_for_table", stops_[kFaultTable]},
                          {"bad_lines", bad_lines_},
                          {"spares_used", spares_used_},
                          {"lines_lost", lines_lost_},
                          {"lines_zeroed", software_.zeroed},
                          {"stops_for_errors", stops_[kFaultRecords] + stops_[kFaultPoison]},
                          {"stops_at_start", stops_[kFaultDamaged] + stops_[kFaultMedium]},
                          {"digest", total_.digest >> 16}});
    }

private:
    template <typename Body>
    void power_cycle(Device& device, Body body) {
        if (!chip_ || dice_.percent(75)) {  // otherwise it is a plain reset
            chip_.reset();
            chip_ = std::make_unique<Chip>(states_.roll());
        }
        Board board(*chip_, device, dice_.roll());
        try {
            body(board);
        } catch (const PowerCut&) {
            // The power also fails when the body ends.
        } catch (const DesignFailure& failure) {
            throw DesignFailure("cycle " + std::to_string(board.log.cycle) + " after cut " +
                                std::to_string(cuts_) + ": " + failure.what());
        }
        device.cut(kTears[dice_.below(std::size(kTears))], dice_);

        ++cuts_;
        ++stops_[board.fault()];
        moves_ += board.observer.moves;
        lent_ += board.chunks.commands[Chunks::Lend];
        claimed_ += board.chunks.commands[Chunks::Claim];
        total_.add(board.log);
    }

    // Errors by chance can come close together, as no bad lines do here, and so do more harm.
    static bool start(Board& board, bool ordered) {
        const unsigned fault = board.try_boot(ordered);
        const bool unreadable = fault == kFaultDamaged || fault == kFaultMedium;
        const bool both = board.device.chance_errors != 0 && !board.device.spoiled_groups.empty();
        if (fault == 0 || (unreadable && (board.log.media_errors != 0 || both))) return fault == 0;
        throw DesignFailure("an undamaged device was refused: fault " + std::to_string(fault));
    }

    void serve(Board& board) {
        Dice& dice = board.dice;
        if (dice.percent(10)) cut_within(board, 5000);
        if (dice.percent(mishaps_)) board.nvm.shuffle(dice.pick({20, 300}));
        const bool sound = !board.device.is_unmarked() && board.device.spoiled_groups.empty();
        if (!start(board, board.device.foreign || (sound && !kGigabytes && dice.percent(3))))
            return;
        board.nvm.shuffle();
        if (dice.percent(30)) read_back(board, false);

        Software software(board, software_);
        const uint64_t swaps = swaps_, misses = misses_, corrected = corrected_;
        const uint64_t phases =
            dice.between(1, kGigabytes ? 300 : 30);  // start-up takes long there
        for (uint64_t left = phases; left != 0 && !board.log.stopped; --left) {
            if (total_.answers + board.log.answers >= requests_) left = 1;
            if (left == 1) cut_within(board, 3000);
            run_phase(board, software);
            swaps_ = swaps + software.counter(REG(counters.swaps.low));
            misses_ = misses + software.counter(REG(counters.table_misses.low));
            corrected_ = corrected + software.counter(REG(pages.corrected));
        }
        if (!board.log.stopped) return;
        board.read_register(REG(status));
        const bool erred = board.device.chance_errors != 0;
        if (board.fault() != kFaultTable &&
            !(erred && (board.fault() == kFaultRecords || board.fault() == kFaultPoison))) {
            throw DesignFailure("a stop with fault " + std::to_string(board.fault()));
        }
    }

    static void cut_within(Board& board, uint64_t cycles) {
        board.after_cycle = [&board, at = board.log.cycle + board.dice.below(cycles)] {
            if (board.log.cycle >= at) throw PowerCut{};
        };
    }

    // It ends with all restraints lifted and no further writes, and often with a drain, so that a
    // stuck burst, swap or gap move is noticed.
    void run_phase(Board& board, Software& software) const {
        Dice& dice = board.dice;
        const auto rarity = [&] { return dice.percent(mishaps_) ? dice.pick({100, 3000}) : 0; };
        board.dram.shuffle(rarity());
        board.nvm.shuffle(rarity());
        software.begin_phase();
        Traffic traffic(board, software.ranges);

        const uint64_t cycles = dice.between(500, 12'000);
        const uint64_t flip_at =
            board.log.flips == 0 && dice.percent(mishaps_) ? dice.below(cycles) : kNever;
        const bool ages = kHasWear && board.device.spoiled_groups.size() < kMostBadLines;
        const uint64_t spoil_at = ages && dice.percent(3 * mishaps_) ? dice.below(cycles) : kNever;
        uint64_t after_stop = 300;
        for (uint64_t cycle = 0; cycle < cycles && (!board.log.stopped || --after_stop); ++cycle) {
            if (cycle == flip_at) flip_bits(board);
            if (cycle == spoil_at) board.device.spoil_any(dice);
            traffic.step();
            software.step(traffic);
            board.tick();
        }
        software.end_phase();
        board.finish_bursts();
        if (dice.percent(50)) software.drain();
        if (dice.percent(2)) read_back(board, false);
    }

    // One bit of an entry is corrected, and a wrong count does no harm. Only a second bit is a
    // cause for a stop. A third could pass for one, so there are no more before the next reset.
    static void flip_bits(Board& board) {
        Dice& dice = board.dice;
        const Setup& setup = board.device.setup;
        ++board.log.flips;
        switch (dice.below(8)) {
            case 0:
                return board.chip.upset("u_heat.u_counter.u_records.u_histories", dice);
            case 1:
                return board.chip.upset("u_heat.u_counter.u_tags.u_words", dice);
            case 2:
            case 3:
                return board.chip.upset(
                    "u_translate.u_cache.gen_way[" + std::to_string(dice.below(4)) + "].u_words",
                    dice);
        }
        const uint64_t records = setup.frames() + 2 * setup.dram_frames();
        const uint64_t record = setup.in_sample(dice.below(records));
        const auto flip = [&](uint64_t bit) {
            board.dram.flip(8 * (setup.table_frame() * kPageBytes + 16 * record) + bit);
        };
        flip(dice.below(dice.pick({16, 16, 128})));  // the entry is in the low bits
        if (dice.percent(25)) {
            flip(dice.below(16));
            board.log.ruined = true;
        }
    }

    Dice dice_, states_;
    uint64_t requests_;
    unsigned mishaps_;
    std::unique_ptr<Chip> chip_;

    Log total_;
    Software::Counts software_;
    uint64_t swaps_ = 0, misses_ = 0, corrected_ = 0, moves_ = 0, cuts_ = 0;
    uint64_t bad_lines_ = 0, spares_used_ = 0, lines_lost_ = 0, lent_ = 0, claimed_ = 0;
    std::map<unsigned, uint64_t> stops_;
};

void run_soak(const Options& options) { Soak(options).run(); }

}  // namespace

int main(int argc, char** argv) { return run_program(argc, argv, run_soak); }
