#include "board.hpp"

#include <string>
#include <utility>

namespace {

constexpr uint64_t kPatience = 1'000'000 + kNvmBytes / 256;  // a format grows with the NVM
constexpr uint64_t kQuietCycles = 200;
constexpr uint64_t kPollCycles = 32;

}  // namespace

Board::Board(Chip& on, Device& with, uint64_t seed)
    : chip(on),
      device(with),
      dice(seed),
      observer(with),
      dram(on.pins(), with.setup.dram_pages * kPageBytes, log, dice.roll()),
      nvm("NVM", AXI_PINS(on.pins().m_axi_nvm_, 0), on.pins().m_axi_nvm_awcache, kNvmBase, with.nvm,
          log, dice.roll()),
      registers(on.pins(), log, dice.roll()) {
    nvm.lies = device.lies;
    dram.power_on(dice);
    reset();
    for (unsigned port = 0; port < kPorts; ++port) {
        const AxiPins pins = AXI_PINS(on.pins().s_axi_, port);
        tenants.emplace_back(port, pins, device.scoreboard, log, dice.roll());
        tenants.back().excused = [this](uint64_t at, bool read) { return excuses(at, read); };
    }
}

// Without the leveler there are no spares, and no line is poisoned but by the medium.
bool Board::excuses(uint64_t address, bool read) {
    Losses& losses = device.losses;
    const bool persistent = address - kPersistBase < device.setup.persistent_pages() * kPageBytes;
    const bool out_of_spares = observer.format().spares_used == device.setup.spares;
    return read ? losses.add(address, persistent, out_of_spares)
                : losses.causes != 0 || (out_of_spares && losses.worn != 0);
}

// The other inputs stay as the cut left them, or random, while the reset lasts.
void Board::reset() {
    chip.pins().rst = 1;
    for (uint64_t left = dice.pick({1, 1, 2, 5}); left != 0; --left) {
        chip.clock(false);
        chip.clock(true);
    }
    chip.pins().rst = 0;
    chip.pins().seed = dice.roll();
    chip.pins().media_ready = 1;
}

unsigned Board::try_boot(bool order_format) {
    const Setup& setup = device.setup;
    registers.write(REG(size.dram), setup.dram_pages);
    registers.write(REG(size.nvm), setup.nvm_pages);
    registers.write(REG(size.persistent), setup.persistent_pages());
    registers.write(REG(size.loans), setup.loan_pages);
    registers.write(REG(size.mirrors), setup.mirror_frames);
    registers.write(REG(wear.leveling), setup.leveling);
    registers.write(REG(wear.interval), setup.interval);
    registers.write(REG(wear.region_lines), setup.region_lines);
    registers.write(REG(wear.spares), device.spares_asked);
    registers.write(REG(policy), setup.policy);
    registers.write(REG(epoch.length), setup.epoch);
    registers.write(REG(schedule.mode), setup.scheduler);
    const bool formats = order_format || device.is_unmarked();
    if (order_format) {
        device.format_ordered = true;
        registers.write(REG(command), TANDEM__COMMAND__FORMAT_bm);
    }
    registers.write(REG(command), TANDEM__COMMAND__START_bm);

    wait("start-up", [this] { return chip.pins().ready || fault() != 0; });
    if (fault() != 0) {
        log.stopped = true;
        return fault();
    }
    if (device.format_ordered) throw DesignFailure("the ordered format never took the magic away");
    if (formats && !kGigabytes && !device.is_wiped())
        throw DesignFailure("a format left earlier bytes");
    device.foreign = false;
    observer.see_ready();
    serving_ = true;
    chunks.mount();
    return 0;
}

void Board::boot(bool order_format) {
    if (const unsigned code = try_boot(order_format || device.foreign)) {
        throw DesignFailure("an undamaged device was refused with fault " + std::to_string(code));
    }
}

void Board::tick() {
    if (log.cycle % kPollCycles == 0 && !registers.reading()) registers.read(REG(status));
    dram.drive();
    nvm.drive();
    registers.drive();
    for (Tenant& tenant : tenants) tenant.drive();
    chip.clock(false);

    observer.see(nvm.sample());
    const uint64_t errors = dram.sample() + std::exchange(nvm.chance_errors, 0);
    device.chance_errors += errors;
    device.losses.causes += errors;
    device.follow_format();
    registers.sample();
    for (Tenant& tenant : tenants) tenant.sample();
    device.scoreboard.throw_first_error();
    chip.clock(true);

    if (irq()) log.note(1);
    if (serving_ && !chip.pins().ready) {
        if (device.chance_errors == 0 && !log.ruined) throw DesignFailure("a stop without a cause");
        log.stopped = true;
    }
    ++log.cycle;
    if (after_cycle) after_cycle();
}

void Board::wait(const char* what, const std::function<bool()>& done) {
    for (const uint64_t deadline = log.cycle + kPatience; !done(); tick()) {
        if (log.cycle == deadline) throw DesignFailure(std::string("hang: no end to ") + what);
    }
}

void Board::submit(unsigned port, const Burst& burst) {
    if (!chunks.is_settled(burst.address, !burst.beats.empty())) return;
    while (!tenants[port].offer(burst)) tick();
}

void Board::finish_bursts() {
    for (const Tenant& tenant : tenants) {
        while (tenant.outstanding() != 0) tick();
    }
}

void Board::settle() {
    finish_bursts();
    registers.write(REG(control), TANDEM__CONTROL__DRAIN_bm);
    read_register(REG(status));
    wait("a drain", [this] { return registers.status & TANDEM__STATUS__DRAINED_bm; });
    registers.write(REG(control), 0);
}

void Board::finish_writing() {
    finish_bursts();
    uint64_t quiet = 0;
    wait("writing the NVM", [&] {
        quiet = device.nvm.buffered.empty() ? quiet + 1 : 0;
        return quiet > kQuietCycles;
    });
}

uint32_t Board::read_register(uint64_t offset) {
    wait("a register write", [this] { return !registers.writing(); });
    registers.read(offset);
    wait("a register read", [this] { return !registers.reading(); });
    return registers.value;
}

unsigned Board::fault() const {
    return (registers.status & TANDEM__STATUS__FAULT_bm) >> TANDEM__STATUS__FAULT_bp;
}
