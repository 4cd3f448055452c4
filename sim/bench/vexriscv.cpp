#include "vexriscv.hpp"

#include <utility>

#include "memory_map.h"

namespace {

constexpr uint32_t kCacheLine = 32;

// After this long in SIM_WAIT the pipeline and the fetches stand still, so cycles can be skipped.
constexpr unsigned kSettled = 64;

}  // namespace

VexRiscv::Memory VexRiscv::load(uint32_t base, const std::string& path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    const std::streamsize bytes = file.tellg();
    if (!file) throw std::runtime_error("cannot read " + path);
    const size_t lines = (static_cast<size_t>(bytes) + kCacheLine - 1) / kCacheLine;
    Memory memory{base, std::vector<uint32_t>(lines * kCacheLine / 4)};
    file.seekg(0).read(reinterpret_cast<char*>(memory.words.data()), bytes);
    return memory;
}

VexRiscv::VexRiscv(const Options& options, Vtandem_sim& core, axi::LiteManager& registers)
    : PolicyCpu(options, core, registers),
      cpu_(core.contextp(), "cpu"),
      memories_{load(SIM_CODE, options.text("firmware.code")),
                load(SIM_DATA, options.text("firmware.data")),
                Memory{SIM_STACKS, std::vector<uint32_t>(SIM_STACK_BYTES / 4)},
                Memory{SIM_STACKS + SIM_STACK_SPACING, std::vector<uint32_t>(SIM_STACK_BYTES / 4)},
                Memory{SIM_HEAP, {}}},
      speed_(options.number("firmware.speed")) {
    cpu_.reset_vector = SIM_CODE;
    cpu_.rst = 1;
    for (int edge = 0; edge < 8; ++edge) {
        cpu_.clk = edge % 2 != 0;
        cpu_.eval();
    }
    cpu_.rst = 0;
}

uint32_t* VexRiscv::word_at(uint32_t address, bool write) {
    if (write && address < SIM_DATA) return nullptr;
    for (Memory& memory : memories_) {
        const uint32_t word = (address - memory.base) / 4;
        if (word < memory.words.size()) return &memory.words[word];
    }
    return nullptr;
}

void VexRiscv::step() {
    traffic_changed_ = false;
    for (uint64_t n = 0; n < speed_ && !stopped(); ++n) {
        cpu_.irq = static_cast<uint8_t>(lines(core_.irq));
        if (waited_ > kSettled && cpu_.irq == 0) return;
        cycle();
    }
}

void VexRiscv::cycle() {
    const bool fetching = cpu_.fetch_valid && !cpu_.fetch_ack;
    const uint32_t fetch_address = cpu_.fetch_word * 4;
    if (cpu_.bus_valid && !cpu_.bus_ack && !serving_) serve();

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

void VexRiscv::serve() {
    const uint32_t address = cpu_.bus_word * 4;
    if (uint32_t* word = word_at(address, cpu_.bus_write)) {
        for (unsigned byte = 0; byte < 4 && cpu_.bus_write; ++byte) {
            const uint32_t lane = (cpu_.bus_strobes >> byte & 1) ? 0xffu << 8 * byte : 0;
            *word ^= (*word ^ cpu_.bus_wdata) & lane;
        }
        answer_ = *word;
    } else if (address >= SIM_TRAFFIC || !is_device(address)) {
        waited_ += address == SIM_CONTROL + 4 * SIM_WAIT;
        const auto written = cpu_.bus_write ? std::optional(cpu_.bus_wdata) : std::nullopt;
        answer_ = serve_device(address, written, cpu_.irq != 0);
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
