// What bad lines cost, and what health says of them: one `story` at a time. Beyond the checks here,
// the tenants take no wrong byte, and no error that the bad lines do not explain.
#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "report.hpp"
#include "scenarios.hpp"
#include "traffic.hpp"

namespace {

constexpr uint64_t kLockKey = 0x4C4Bu << 16;
constexpr uint64_t kAddress = kPersistBase + 5 * kMediaLineBytes;

uint64_t spares_left(Board& board) {
    return FIELD(board.read_register(REG(health.spares)), HEALTH__SPARES__LEFT);
}
uint32_t health(Board& board) { return board.read_register(REG(health.state)); }
uint32_t pending(Board& board) { return board.read_register(REG(irq_status)); }

void await(Board& board, uint32_t busy) {
    while (board.read_register(REG(status)) & busy) board.tick();
}

// The tenants' addresses of the lines that the registers list, unless a page has been swapped.
std::vector<uint64_t> listed(Board& board) {
    for (std::vector<uint64_t> addresses;;) {
        board.registers.write(REG(command), TANDEM__COMMAND__NEXT_POISON_bm);
        await(board, TANDEM__STATUS__POISON_BUSY_bm);
        const uint32_t answer = board.read_register(REG(health.poison));
        if (!FIELD(answer, HEALTH__POISON__FOUND)) return addresses;
        const uint64_t line = FIELD(answer, HEALTH__POISON__FRAME) * kPageLines +
                              board.read_register(REG(health.poison_line));
        addresses.push_back(board.device.setup.address_of(line));
    }
}

// Writes a register that makes zeros of these bytes, unless it is locked.
void clear(Board& board, uint64_t address, uint64_t bytes, uint64_t offset, uint64_t value) {
    const bool persistent = address >= kPersistBase;
    const uint64_t words = bytes / kWordBytes;
    const Burst zeros{address, words, 0, {words, Beat{{}, kWholeWord}}};
    const bool locked = board.read_register(REG(lock)) != 0;
    const uint64_t ticket = locked ? 0 : board.device.scoreboard.begin_write(kPorts, zeros);
    board.registers.write(REG(query.page),
                          address % kPersistBase / kPageBytes | uint64_t{persistent} << 31);
    board.registers.write(offset, value);
    await(board, TANDEM__STATUS__ZERO_BUSY_bm | TANDEM__STATUS__QUERY_BUSY_bm);
    if (!locked) board.device.scoreboard.end_write(ticket, zeros, false);
}

void zero_line(Board& board, uint64_t address) {
    clear(board, address, kMediaLineBytes, REG(pages.zero),
          TANDEM__PAGES__ZERO__NOW_bm | address % kPageBytes / kMediaLineBytes);
}

uint32_t query(Board& board, uint64_t page) {
    board.registers.write(REG(query.page), page);
    board.registers.write(REG(command), TANDEM__COMMAND__QUERY_bm);
    await(board, TANDEM__STATUS__QUERY_BUSY_bm);
    return board.read_register(REG(query.frame));
}

// Gives whether it was carried out.
bool swap(Board& board, uint64_t page_a, uint64_t page_b) {
    board.registers.write(REG(order.page_a), page_a);
    board.registers.write(REG(order.page_b), page_b);
    board.registers.write(REG(command), TANDEM__COMMAND__SWAP_bm);
    await(board, TANDEM__STATUS__ORDER_BUSY_bm);
    return !FIELD(board.registers.status, STATUS__ORDER_REFUSED);
}

void fill_volatile(Board& board) {
    for (uint64_t n = 0; n < board.device.setup.volatile_pages() * kPageLines; ++n) {
        write_line(board, n * kMediaLineBytes);
    }
    board.settle();
}

// Gives the lines of both windows that cannot be read.
uint64_t unreadable_lines(Board& board) {
    const Setup& setup = board.device.setup;
    uint64_t count = 0;
    for (uint64_t n = 0; n < setup.volatile_pages() * kPageLines; ++n) {
        count += !read_line(board, n * kMediaLineBytes);
    }
    for (uint64_t n = 0; n < setup.persistent_pages() * kPageLines; ++n) {
        count += !read_line(board, kPersistBase + n * kMediaLineBytes);
    }
    return count;
}

class Stories {
public:
    explicit Stories(const Options& options)
        : dice_(options.number("seed")), device_(used_once(setup_for(options), dice_)) {
        if (options.text("device") == "first") make_first_version();
    }

    // A tenant's, a swap's, a gap move's and a record's, and the first spare is worn too.
    void writes() {
        uint64_t left = 0;
        session([&](Board& board) {
            board.registers.write(REG(schedule.mode), 3);  // where tenants have quotas
            fill_volatile(board);
            const auto wear = [&](uint64_t line, const std::function<void()>& write) {
                device_.spoil(line, Flaw::Worn);
                const uint64_t slot = board.observer.format().stands_for(line).value();
                write();
                board.settle();
                require(board.observer.format().holder_of(slot) != line, "a slot was kept");
            };
            device_.spoil(kSpared.base() - 1, Flaw::Worn);
            wear(holder_of(board, kAddress), [&] { write_line(board, kAddress + kWordBytes, 1); });
            require(spares_left(board) == kSpared.spares - 2, "a bad spare was not passed over");
            wear(holder_of(board, kAddress), [&] { write_line(board, kAddress, 3, false); });

            const uint64_t page = kSpared.dram_frames();
            wear(holder_of(board, page * kPageBytes), [&] { swap(board, 0, page); });
            swap(board, 0, page);  // `move_gap` needs every page at home
            const NvmFormat::Record record = board.observer.record(0);
            const NvmFormat& format = board.observer.format();
            wear(format.holder_of(format.base + record.gap), [&] { move_gap(board, 0, 2); });
            const uint64_t next = kSpared.record_address(0, board.observer.record(0).moves + 1);
            wear(next / kMediaLineBytes, [&] { move_gap(board, 0, 2); });

            run_traffic(board, 20'000);
            require(unreadable_lines(board) == 0 && board.log.slave_errors == 0, "an error");
            left = spares_left(board);
            require(left == kSpared.spares - 6, "not one spare for each bad line");
            require(FIELD(health(board), HEALTH__STATE__SPARES_LOW) && board.irq(), "no warning");
        });
        session([&](Board& board) {
            read_window(board);
            require(spares_left(board) == left, "a reset changed the spares");
        });
    }

    // Only the writes to the slot that finds no spare fail.
    void exhaustion() {
        session([&](Board& board) {
            const uint64_t spares = device_.setup.spares;
            for (uint64_t n = 0; n <= spares; ++n) {
                require(
                    FIELD(pending(board), IRQ_STATUS__SPARES) == (4 * n >= 3 * spares && n != 0),
                    "the warning is not at a quarter");
                require(spares_left(board) == spares - n, "not one spare for each bad line");
                device_.spoil(holder_of(board, kAddress), Flaw::Worn);
                require(write_line(board, kAddress, 2) == (n < spares), "a write's answer");
                board.settle();
            }
            require(FIELD(health(board), HEALTH__STATE__WORN_OUT) && board.irq(), "no word of it");
            require(write_line(board, kAddress + kMediaLineBytes), "another line failed");
            run_traffic(board, 60'000);
            require(unreadable_lines(board) <= 1, "data was lost");
        });
        session(read_window);
    }

    // The gap meets a slot that cannot be read, and that nobody has used, in each of several runs.
    void unused_slot() {
        session([&](const Board& board) {
            device_.spoil(holder_of(board, kSpared.dram_frames() * kPageBytes), Flaw::Unreadable);
        });
        for (int run = 0; run < 3; ++run) {
            session([&](Board& board) {
                for (int n = 0; n < 500; ++n) {
                    write_line(board, kPersistBase + dice_.below(kPageLines) * kMediaLineBytes);
                }
                require(run != 0 || FIELD(pending(board), IRQ_STATUS__POISON), "it was not met");
                fill_volatile(board);
                require(unreadable_lines(board) == 0, "data was lost");
                require(spares_left(board) + 1 == std::max<uint64_t>(device_.setup.spares, 1),
                        "the slot was not retired");
            });
        }
    }

    // Poison follows its line through gap moves and resets, until the line is replaced whole.
    void poison() {
        const std::vector<uint64_t> just_it{kAddress};
        for (const bool by_software : {false, true}) {
            session([&](Board& board) {
                device_.spoil(holder_of(board, kAddress), Flaw::Blotted);
                for (int n = 0; n < 400; ++n) {
                    write_line(board, kPersistBase + kPageBytes + n % kPageLines * kMediaLineBytes);
                }
                require(listed(board) == just_it && board.irq(), "no gap move poisoned it");
            });
            session([&](Board& board) {
                require(FIELD(pending(board), IRQ_STATUS__POISON), "no word of it after a reset");
                require(unreadable_lines(board) == 1 && listed(board) == just_it, "it has moved");
                require(!write_line(board, kAddress, kLineWords - 1), "a short write passed");
                require(!write_line(board, kAddress, kLineWords, false), "a masked write passed");
                board.registers.write(REG(lock), kLockKey | 1);
                zero_line(board, kAddress);
                require(!read_line(board, kAddress), "it was healed by less than a line");
                board.registers.write(REG(lock), kLockKey);
                if (by_software) zero_line(board, kAddress);
                require(by_software || write_line(board, kAddress), "a whole write failed");
                require(read_line(board, kAddress) && listed(board).empty(), "it was not healed");
            });
            session([&](Board& board) { require(unreadable_lines(board) == 0, "it came back"); });
        }
    }

    // Healing one line of several ends just that one's poison, also on the NVM.
    void several() {
        std::vector<uint64_t> left;
        session([&](Board& board) {
            for (uint64_t n = 0; n < 4; ++n) {
                left.push_back(kPersistBase + (3 * n + dice_.below(3)) * kMediaLineBytes);
                device_.spoil(holder_of(board, left.back()), Flaw::Blotted);
                read_line(board, left.back());
                board.settle();
            }
        });
        while (!left.empty()) {
            session([&](Board& board) {
                std::vector<uint64_t> found = listed(board);
                std::sort(found.begin(), found.end());
                require(found == left && unreadable_lines(board) == left.size(), "other lines");
                require(write_line(board, left.back()), "a whole write failed");
                left.pop_back();
            });
        }
    }

    // A policy promotes a page with an unreadable line that nobody has read.
    void promotion() {
        session([&](Board& board) {
            const uint64_t page = device_.setup.dram_frames();
            fill_volatile(board);
            device_.spoil(holder_of(board, page * kPageBytes + kMediaLineBytes), Flaw::Unreadable);
            board.registers.write(REG(policy),
                                  1 << TANDEM__POLICY__KIND_bp | 1 << TANDEM__POLICY__TOP_bp);
            for (int n = 0; read_line(board, page * kPageBytes); ++n) require(n < 1000, "no swap");
            board.registers.write(REG(policy), 0);
            board.settle();
            const bool spared = device_.setup.spares != 0;
            require(unreadable_lines(board) == kPageLines + !spared, "not just that page is lost");
            require(FIELD(health(board), HEALTH__STATE__SWAPS_STOPPED) != spared, "swaps go on");
            require(swap(board, page, page + 1) == spared, "a swap's answer");
            expect_poisoned(board, page);
        });
    }

    // DRAM fails a swap's read of one page, and then its write of another.
    void dram() {
        session([&](Board& board) {
            const uint64_t page = device_.setup.dram_frames();
            fill_volatile(board);
            for (const Flaw flaw : {Flaw::Unreadable, Flaw::Worn}) {
                const uint64_t frame = flaw == Flaw::Worn, lost = frame ? page + 1 : 0;
                board.dram.store.flaws = {{frame * kPageLines + 3, flaw}};
                ++device_.losses.causes;
                require(swap(board, frame, page + frame), "the swap was refused");
                board.dram.store.flaws.clear();
                require(unreadable_lines(board) == kPageLines, "not just one page is lost");
                expect_poisoned(board, lost);
            }
        });
    }

    // A part that stops answering uses up no spare. One that still serves reads has a spare tried,
    // and the failed write of that spare's note may reach the cells all the same.
    void silence() {
        for (const Flaw flaw : {Flaw::Dead, Flaw::Unreadable, Flaw::Worn}) {
            session([&](Board& board) {
                board.log.ruined = true;
                ++device_.losses.causes;
                device_.nvm.everywhere = flaw;
                require(!(flaw == Flaw::Unreadable ? read_line(board, kAddress)
                                                   : write_line(board, kAddress, 1)),
                        "it succeeded");
                board.wait("the stop", [&] { return board.fault() == kFaultRecords; });
                board.settle();
                device_.nvm.everywhere = Flaw::None;
            });
            session([&](Board& board) {
                require(unreadable_lines(board) == 0, "data was lost");
                const uint64_t used = kSpared.spares - spares_left(board);
                require(used <= (flaw == Flaw::Worn ? 1 : 0), "a spare was used");
            });
        }
    }

    // The list of a device without spares holds 14 lines.
    void overflow() {
        constexpr uint64_t kRoom = 14;
        session([&](Board& board) {
            for (uint64_t n = 0; n <= kRoom; ++n) {
                const uint64_t address = kPersistBase + n * kMediaLineBytes;
                require(listed(board).size() == n && board.fault() == 0, "the list is short");
                board.log.ruined = n == kRoom;
                device_.spoil(holder_of(board, address), Flaw::Blotted);
                read_line(board, address);
                board.settle();
            }
            board.wait("the stop", [&] { return board.fault() == kFaultPoison; });
        });
        session([&](Board& board) {
            require(listed(board).size() == kRoom, "the list has changed");
            zero_line(board, kPersistBase);
            require(!read_line(board, kPersistBase + kRoom * kMediaLineBytes), "a wrong line");
            board.settle();
            require(listed(board).size() == kRoom, "a note was not used again");
        });
    }

    // A format retires the slots that fail it, and forgets all poison.
    void format() {
        session([&](Board& board) {
            device_.spoil(holder_of(board, kAddress), Flaw::Blotted);
            read_line(board, kAddress);
            board.settle();
        });
        for (const uint64_t line :
             {kSpared.base() - 1, kSpared.base() + 9, uint64_t{64}, kSpared.rings()}) {
            device_.spoil(line, Flaw::Worn);
        }
        for (const bool ordered : {true, false}) {
            with_power(device_, dice_, [&](Board& board) {
                board.boot(ordered);
                require(spares_left(board) == kSpared.spares - 4, "not one spare for each");
                require(unreadable_lines(board) == 0, "the poison is still there");
            });
            device_.cut(Tear::None, dice_);
        }
    }

    // The share of life is the most moves of any region, also after a reset.
    void life() {
        constexpr uint64_t kPercent = 7;
        for (int run = 0; run < 2; ++run) {
            with_power(device_, dice_, [&](Board& board) {
                board.registers.write(REG(health.percent), kPercent);
                board.boot();
                for (const uint64_t moves : {0, 30}) {
                    move_gap(board, 1, moves);
                    board.settle();
                    const uint64_t most =
                        std::max(board.observer.record(0).moves, board.observer.record(1).moves);
                    require(FIELD(health(board), HEALTH__STATE__LIFE) == most / kPercent, "life");
                }
            });
            device_.cut(Tear::None, dice_);
        }
    }

private:
    static Setup setup_for(const Options& options) {
        Setup setup = kSpared;
        if (options.text("device") != "spared") setup = {7, 4, 80, 0, 2, 50, 4};
        return setup;
    }

    // The two versions differ only in their number, and so in the CRC, which is linear.
    void make_first_version() {
        uint32_t change = 0;
        for (uint64_t at = 8; at < 60; ++at) {
            change ^= at == 8 ? 3 : 0;
            for (int bit = 0; bit < 8; ++bit) change = change >> 1 ^ (change & 1) * 0xedb88320;
        }
        for (const uint64_t block : kSuperblocks) {
            device_.nvm.cells[block + 8] ^= 3;
            for (int n = 0; n < 4; ++n) {
                device_.nvm.cells[block + 60 + n] ^= static_cast<uint8_t>(change >> 8 * n);
            }
        }
        device_.spares_asked = 2;
    }

    // From a reset to a cut.
    void session(const std::function<void(Board&)>& body) {
        with_power(device_, dice_, [&](Board& board) {
            board.boot();
            require(FIELD(health(board), HEALTH__STATE__VERSION) == device_.format()->version &&
                        FIELD(board.read_register(REG(health.spares)), HEALTH__SPARES__TOTAL) ==
                            device_.setup.spares,
                    "health describes another device");
            body(board);
        });
        device_.cut(Tear::Mixed, dice_);
    }

    static void expect_poisoned(Board& board, uint64_t page) {
        require(FIELD(query(board, page), QUERY__FRAME__POISONED) && board.irq() &&
                    FIELD(health(board), HEALTH__STATE__PAGES_POISONED),
                "no word of the page");
        require(!write_line(board, page * kPageBytes), "a write to it passed");
        clear(board, page * kPageBytes, kPageBytes, REG(pages.empty), 1);
        require(write_line(board, page * kPageBytes, 1) && read_line(board, page * kPageBytes),
                "it was not healed");
    }

    Dice dice_;
    Device device_;
};

}  // namespace

// The `device` is "spared", "bare" or of the "first" version.
void bad_line(const Options& options) {
    const std::map<std::string, void (Stories::*)()> stories = {
        {"writes", &Stories::writes},           {"exhaustion", &Stories::exhaustion},
        {"unused_slot", &Stories::unused_slot}, {"poison", &Stories::poison},
        {"promotion", &Stories::promotion},     {"dram", &Stories::dram},
        {"silence", &Stories::silence},         {"overflow", &Stories::overflow},
        {"format", &Stories::format},           {"life", &Stories::life},
        {"several", &Stories::several},
    };
    const auto found = stories.find(options.text("story"));
    if (found == stories.end()) throw std::invalid_argument("no such story");
    (Stories(options).*found->second)();
    report("counts", {{"stories", 1}});
}
