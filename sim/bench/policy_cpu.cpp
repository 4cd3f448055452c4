#include "policy_cpu.hpp"

#include <utility>

#include "memory_map.h"
#include "platform.h"
#include "traffic.h"

namespace {

constexpr uint32_t kCacheLine = 32;
constexpr uint32_t kTandemBytes = 1 << 16;
constexpr uint32_t kControlWords = SIM_BAD_PC + 1;

// After this long in SIM_WAIT the pipeline and the fetches stand still, so cycles can be skipped.
constexpr unsigned kSettled = 64;

}  // namespace

PolicyCpu::Memory PolicyCpu::load(uint32_t base, const std::string& path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    const std::streamsize bytes = file.tellg();
    if (!file) throw std::runtime_error("cannot read " + path);
    const size_t lines = (static_cast<size_t>(bytes) + kCacheLine - 1) / kCacheLine;
    Memory memory{base, std::vector<uint32_t>(lines * kCacheLine / 4)};
    file.seekg(0).read(reinterpret_cast<char*>(memory.words.data()), bytes);
    return memory;
}

PolicyCpu::PolicyCpu(VerilatedContext& context, const Options& options, axi::LiteManager& registers)
    : cpu_(&context, "cpu"),
      registers_(registers),
      memories_{load(SIM_CODE, options.text("firmware.code")),
                load(SIM_DATA, options.text("firmware.data")),
                Memory{SIM_STACKS, std::vector<uint32_t>(SIM_STACK_BYTES / 4)},
                Memory{SIM_STACKS + SIM_STACK_SPACING, std::vector<uint32_t>(SIM_STACK_BYTES / 4)}},
      console_(options.text("firmware.console"), std::ios::binary),
      speed_(options.number("firmware.speed")) {
    if (!console_) throw std::runtime_error("cannot write " + options.text("firmware.console"));
    cpu_.reset_vector = SIM_CODE;
    cpu_.rst = 1;
    for (int edge = 0; edge < 8; ++edge) {
        cpu_.clk = edge % 2 != 0;
        cpu_.eval();
    }
    cpu_.rst = 0;
}

bool PolicyCpu::stopped() const { return state_ == PLATFORM_STOPPED; }

void PolicyCpu::give_up() {
    console_ << "\n@fault 0 0 - silent " << std::hex << cpu_.pc << " 0 0" << std::endl;
    state_ = PLATFORM_STOPPED;
}

uint32_t* PolicyCpu::word_at(uint32_t address, bool write) {
    if (write && address < SIM_DATA) return nullptr;
    for (Memory& memory : memories_) {
        const uint32_t word = (address - memory.base) / 4;
        if (word < memory.words.size()) return &memory.words[word];
    }
    return nullptr;
}

// The generator borrows a tenant's port, so it is there only until the tenants start.
bool PolicyCpu::is_device(uint32_t address) const {
    return address - SIM_TANDEM < kTandemBytes || address - SIM_CONTROL < 4 * kControlWords ||
           (address - SIM_TRAFFIC < 4 * TRAFFIC_WORDS && starting());
}

void PolicyCpu::step(Vtandem_sim& core) {
    traffic_changed_ = false;
    for (uint64_t n = 0; n < speed_ && !stopped(); ++n) {
        cpu_.irq = static_cast<uint8_t>((core.irq ? PLATFORM_IRQ_TANDEM : 0) |
                                        (bad_ ? PLATFORM_IRQ_BAD_ACCESS : 0) |
                                        (stop_ ? PLATFORM_IRQ_STOP : 0));
        if (waited_ > kSettled && cpu_.irq == 0) return;
        cycle(core);
    }
}

void PolicyCpu::cycle(Vtandem_sim& core) {
    const bool fetching = cpu_.fetch_valid && !cpu_.fetch_ack;
    const uint32_t fetch_address = cpu_.fetch_word * 4;
    if (cpu_.bus_valid && !cpu_.bus_ack && !serving_) serve(core);

    cpu_.clk = 0;
    cpu_.eval();
    cpu_.clk = 1;
    cpu_.eval();

    // Only the code can be run. Elsewhere the CPU finds zeros, which are no instruction.
    cpu_.fetch_ack = fetching;
    if (fetching) {
        const uint32_t word = (fetch_address - SIM_CODE) / 4;
        cpu_.fetch_data = word < memories_[0].words.size() ? memories_[0].words[word] : 0;
    }
    cpu_.bus_ack = answer_.has_value();
    if (answer_) {
        cpu_.bus_rdata = *std::exchange(answer_, std::nullopt);
        serving_ = false;
        waited_ = 0;
    }
    if (cpu_.leaving && !bad_) {
        const uint32_t address = cpu_.leaving_address;
        if (!word_at(address, cpu_.leaving_write) && !is_device(address)) {
            bad_ = BadAccess{address, cpu_.pc};
        }
    }
}

void PolicyCpu::serve(Vtandem_sim& core) {
    const uint32_t address = cpu_.bus_word * 4;
    if (uint32_t* word = word_at(address, cpu_.bus_write)) {
        for (unsigned byte = 0; byte < 4 && cpu_.bus_write; ++byte) {
            const uint32_t lane = (cpu_.bus_strobes >> byte & 1) ? 0xffu << 8 * byte : 0;
            *word ^= (*word ^ cpu_.bus_wdata) & lane;
        }
        answer_ = *word;
    } else if (!is_device(address)) {
        answer_ = 0;
    } else if (address >= SIM_CONTROL) {
        serve_control((address - SIM_CONTROL) / 4);
    } else if (address >= SIM_TRAFFIC) {
        serve_traffic(core, (address - SIM_TRAFFIC) / 4);
    } else {
        serving_ = true;
        const auto answer = [this](uint32_t value) { answer_ = value; };
        if (cpu_.bus_write) {
            registers_.write(address - SIM_TANDEM, cpu_.bus_wdata, answer, cpu_.bus_strobes);
        } else {
            registers_.read(address - SIM_TANDEM, answer);
        }
    }
}

void PolicyCpu::serve_traffic(Vtandem_sim& core, uint32_t word) {
    if (word >= TRAFFIC_BUSY) {
        answer_ = core.traffic_status[word - TRAFFIC_BUSY];
    } else if (cpu_.bus_write && core.traffic_settings[word] != cpu_.bus_wdata) {
        core.traffic_settings[word] = cpu_.bus_wdata;
        traffic_changed_ = true;
    } else if (!traffic_changed_) {  // a fast CPU waits until the generator has seen it
        answer_ = core.traffic_settings[word];
    }
}

void PolicyCpu::serve_control(uint32_t word) {
    switch (word) {
        case SIM_CONSOLE:
            console_.put(static_cast<char>(cpu_.bus_wdata));
            break;
        case SIM_WAIT:
            ++waited_;
            if (cpu_.irq == 0) return;
            break;
        case SIM_STATE:
            if (cpu_.bus_write) state_ = cpu_.bus_wdata;
            if (stopped() && !console_.flush()) throw std::runtime_error("cannot save the log");
            if (!released_) return;
            break;
        default:
            if (bad_) answer_ = word == SIM_BAD_PC ? bad_->pc : bad_->address;
    }
    answer_ = answer_.value_or(0);
}
