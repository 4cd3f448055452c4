#include "system.hpp"

#include <algorithm>

namespace {

constexpr uint64_t kWatchInterval = 1024;
constexpr uint64_t kRegisterPatience = 16;

#define FIELD(word, name) (((word) & TANDEM__##name##_bm) >> TANDEM__##name##_bp)

}  // namespace

System::System(const Options& options) : patience_(options.number("watchdog")) {
    context_.fatalOnError(false);
    for (unsigned port = 0; port < kTenants; ++port)
        tenants_.emplace_back(port, scoreboard_, traffic_);
#if VM_TRACE
    context_.traceEverOn(true);
    pins_.trace(&waves_, 99);
    waves_.open(options.text("waves.file").c_str());
    if (!waves_.isOpen()) throw std::runtime_error("cannot write " + options.text("waves.file"));
#endif

    // Every request is one INCR beat of a whole line, and responses are always taken.
    pins_.s_axi_arsize = pins_.s_axi_awsize = 06666;
    pins_.s_axi_arburst = pins_.s_axi_awburst = 0b01010101;
    pins_.s_axi_rready = pins_.s_axi_bready = 0b1111;
    std::fill_n(pins_.s_axi_wstrb.data(), 2 * kTenants, UINT32_MAX);
    pins_.s_axil_wstrb = 0xf;
    pins_.s_axil_rready = pins_.s_axil_bready = 1;

    pins_.rst = 1;
    for (int i = 0; i < 4; ++i) {
        edge(false);
        edge(true);
    }
    pins_.rst = 0;

    set_sizes(options);
    write_register(REG(policy), options.number("policy.kind") << TANDEM__POLICY__KIND_bp |
                                    options.number("policy.top") << TANDEM__POLICY__TOP_bp);
    write_register(REG(epoch.length), options.number("epoch"));
    write_register(REG(emulator.banks), options.number("nvm.bank_bits"));
    write_register(REG(emulator.open), options.number("nvm.open"));
    write_register(REG(emulator.write), options.number("nvm.write"));
    write_register(REG(emulator.link), options.number("nvm.link"));
    write_register(REG(emulator.read_line), options.number("nvm.read_line"));
    write_register(REG(emulator.write_line), options.number("nvm.write_line"));
    write_register(REG(command), TANDEM__COMMAND__START_bm);
    await_status(TANDEM__STATUS__READY_bm, patience_ + 65536 + 16 * options.number("pages"),
                 "ready");

    cycle_ = 0;
    corrupt_at_ = options.number("inject.corrupt", kNever);
    stall_at_ = options.number("inject.stall", kNever);
#if VM_TRACE
    waves_from_ = options.number("waves.start");
    waves_cycles_ = options.number("waves.cycles");
#endif
}

System::~System() { pins_.final(); }

// DRAM also holds the page table, so it is grown until the core reports the frames asked for.
void System::set_sizes(const Options& options) {
    const uint64_t frames = options.number("dram_frames");
    const uint64_t nvm_pages = options.number("pages") - frames;
    const auto nvm_home = [this, frames](uint64_t line) {
        return contents(frames * lines_per_page_ + line, 0);
    };

    const uint32_t features = read_register(REG(features));
    const uint64_t page_bytes = 1ull << FIELD(features, FEATURES__PAGE_BITS);
    lines_per_page_ = page_bytes / kLineBytes;
    copy_writes_per_swap_ = 2 * page_bytes >> FIELD(features, FEATURES__MEDIA_LINE_BITS);

    uint64_t dram_pages = read_register(REG(size.dram));
    if (nvm_pages > read_register(REG(size.nvm))) {
        throw std::invalid_argument("the traces need more than the 64 GiB of simulated NVM");
    }
    write_register(REG(size.nvm), nvm_pages);
    // Each page given up frees at most one frame, so this never undershoots.
    for (;;) {
        for (int i = 0; i < 8; ++i) tick();
        const uint64_t offered = read_register(REG(size.dram_frames));
        if (offered == frames) break;
        if (offered < frames) {
            throw std::invalid_argument("the traces need more than the 4 GiB of simulated DRAM");
        }
        dram_pages -= offered - frames;
        write_register(REG(size.dram), dram_pages);
    }

    // Each page starts in its home frame. The table's place is left full of other lines' data.
    dram_.cells().install(dram_pages * lines_per_page_,
                          [](uint64_t line) { return contents(line, 0); });
    nvm_.cells().install(nvm_pages * lines_per_page_, nvm_home);
    scoreboard_.cover(options.number("used_pages") * lines_per_page_);
}

void System::edge(bool level) {
    pins_.clk = level;
    pins_.eval();
#if VM_TRACE
    constexpr uint64_t kHalfCyclePs = 1667;
    if (cycle_ >= waves_from_ && cycle_ - waves_from_ < waves_cycles_) {
        waves_.dump((2 * cycle_ + level) * kHalfCyclePs);
    }
#endif
}

void System::tick() {
    for (Tenant& each : tenants_) each.step(pins_, cycle_);
    dram_.drive(pins_);
    dram_.sample(pins_);
    if (cycle_ == corrupt_at_) nvm_.corrupt_reads();
    if (cycle_ == stall_at_) nvm_.stop_answering();
    nvm_.step(pins_);

    media_.dram_requests += pins_.tenant_request & 1u;
    media_.nvm_requests += pins_.tenant_request >> 1;
    media_.copy_writes += (pins_.copy_write & 1u) + (pins_.copy_write >> 1);
    media_.cell_writes += pins_.nvm_cell_write;

    edge(false);
    edge(true);

    if (context_.gotError()) {
        throw DesignFailure("an assertion in the RTL failed at cycle " + std::to_string(cycle_));
    }
    if (++cycle_ % kWatchInterval == 0) {
        for (const Tenant& each : tenants_) each.watch(cycle_, patience_);
    }
}

bool System::idle() const {
    return std::all_of(tenants_.begin(), tenants_.end(),
                       [](const Tenant& each) { return each.outstanding() == 0; });
}

void System::finish() {
    while (!idle()) tick();
    write_register(REG(control), TANDEM__CONTROL__DRAIN_bm);
    await_status(TANDEM__STATUS__DRAINED_bm, patience_ * lines_per_page_, "drained");
    write_register(REG(command), TANDEM__COMMAND__SNAPSHOT_bm);

    const auto agree = [](const char* what, uint64_t core, uint64_t testbench) {
        if (core == testbench) return;
        throw DesignFailure("the core counted " + std::to_string(core) + " " + what +
                            ", the testbench " + std::to_string(testbench));
    };
    agree("DRAM accesses",
          read_counter(REG(counters.dram_reads)) + read_counter(REG(counters.dram_writes)),
          media_.dram_requests);
    agree("NVM accesses",
          read_counter(REG(counters.nvm_reads)) + read_counter(REG(counters.nvm_writes)),
          media_.nvm_requests);
    agree("swaps", read_counter(REG(counters.swaps)), swaps(media_.copy_writes));
    agree("cell writes", read_counter(REG(counters.cell_writes)), media_.cell_writes);
}

void System::await_status(uint32_t bit, uint64_t patience, const char* what) {
    for (const uint64_t start = cycle_; cycle_ - start <= patience;) {
        const uint32_t status = read_register(REG(status));
        if (const uint32_t fault = FIELD(status, STATUS__FAULT)) {
            throw DesignFailure("the core stopped with fault " + std::to_string(fault));
        }
        if (status & bit) return;
    }
    throw DesignFailure(std::string("the core never became ") + what);
}

uint32_t System::read_register(size_t offset) {
    pins_.s_axil_araddr = static_cast<uint16_t>(offset);
    pins_.s_axil_arvalid = 1;
    for (uint64_t waited = 0; waited < kRegisterPatience; ++waited) {
        const bool accepted = pins_.s_axil_arready;
        const bool answered = pins_.s_axil_rvalid;
        const uint32_t value = pins_.s_axil_rdata;
        tick();
        if (accepted) pins_.s_axil_arvalid = 0;
        if (answered) return value;
    }
    throw DesignFailure("no answer to the read of register " + hex(offset));
}

void System::write_register(size_t offset, uint64_t value) {
    pins_.s_axil_awaddr = static_cast<uint16_t>(offset);
    pins_.s_axil_wdata = static_cast<uint32_t>(value);
    pins_.s_axil_awvalid = pins_.s_axil_wvalid = 1;
    for (uint64_t waited = 0; waited < kRegisterPatience; ++waited) {
        const bool address_accepted = pins_.s_axil_awready;
        const bool data_accepted = pins_.s_axil_wready;
        const bool answered = pins_.s_axil_bvalid;
        tick();
        if (address_accepted) pins_.s_axil_awvalid = 0;
        if (data_accepted) pins_.s_axil_wvalid = 0;
        if (answered) return;
    }
    throw DesignFailure("no answer to the write of register " + hex(offset));
}

uint64_t System::read_counter(size_t offset) {
    const uint64_t low = read_register(offset);
    return uint64_t{read_register(offset + 4)} << 32 | low;
}
