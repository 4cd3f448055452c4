// The baseline of `make bench`: the same LiteDRAM, Verilated alone, with a stream driven straight
// into one native port, or interleaved and steered by bank over several as Tandem's adapter does.
#include <deque>
#include <vector>

#include "Vlitedram.h"
#include "dfi_model.hpp"
#include "histogram.hpp"
#include "stream.hpp"

namespace {

class BareDram {
public:
    explicit BareDram(const Options& options)
        : lanes_(options.number("lanes")), chips_(lanes_.size() > 1 ? kDramInterleaveBits : 0) {
        if (lanes_.empty() || lanes_.size() > kDramLanes) throw std::invalid_argument("bad lanes");
        chips_.cells().install(options.number("stream.lines"), preloaded);
        pins_.wdata_we = UINT64_MAX;
        pins_.sys_rst = 1;
        clock();
        pins_.sys_rst = 0;
    }

    uint64_t cycle() const { return cycle_; }
    uint64_t outstanding() const { return outstanding_; }
    const Histogram& read_latency() const { return latency_; }

    void request(uint64_t line, bool write) {
        const uint64_t bank = chips_.interleaved(line) >> kDramColumnBits;
        lanes_[bank % lanes_.size()].commands.push_back({line, cycle_, write});
        ++outstanding_;
    }

    void tick() {
        for (unsigned index = 0; index < lanes_.size(); ++index) drive(index);
        chips_.drive(pins_);
        pins_.sys_clk = 0;
        pins_.eval();  // cmd_ready depends on the address
        chips_.sample(pins_);
        for (unsigned index = 0; index < lanes_.size(); ++index) sample(index);
        pins_.sys_clk = 1;
        pins_.eval();
        ++cycle_;
    }

private:
    struct Request {
        uint64_t line;
        uint64_t since;
        bool write;
    };
    struct Lane {
        std::deque<Request> commands, reads, writes;
    };

    // Writes store what was there, so every read has one right answer.
    static Line preloaded(uint64_t line) { return contents(line, 0); }

    void clock() {
        for (const uint8_t level : {uint8_t{0}, uint8_t{1}}) {
            pins_.sys_clk = level;
            pins_.eval();
        }
    }

    void drive(unsigned index) {
        const Lane& lane = lanes_[index];
        const int bit = static_cast<int>(index);
        VL_ASSIGNBIT_II(bit, pins_.cmd_valid, !lane.commands.empty());
        if (!lane.commands.empty()) {
            VL_ASSIGNBIT_II(bit, pins_.cmd_we, lane.commands.front().write);
            const uint64_t address = chips_.interleaved(lane.commands.front().line);
            VL_ASSIGNSEL_WI(kDramLanes * kDramAddrBits, kDramAddrBits, bit * int{kDramAddrBits},
                            pins_.cmd_addr, static_cast<uint32_t>(address));
        }
        if (pins_.wdata_ready >> index & 1) {
            put(pins_.wdata_data.data(), preloaded(lane.writes.front().line));
        }
    }

    void sample(unsigned index) {
        Lane& lane = lanes_[index];
        if ((pins_.cmd_valid & pins_.cmd_ready) >> index & 1) {
            (lane.commands.front().write ? lane.writes : lane.reads)
                .push_back(lane.commands.front());
            lane.commands.pop_front();
        }
        if (pins_.wdata_ready >> index & 1) {
            lane.writes.pop_front();
            --outstanding_;
        }
        if (pins_.rdata_valid >> index & 1) {
            if (get(pins_.rdata_data.data()) != preloaded(lane.reads.front().line)) {
                throw DesignFailure("LiteDRAM returned wrong data");
            }
            latency_.add(cycle_ - lane.reads.front().since);
            lane.reads.pop_front();
            --outstanding_;
        }
    }

    VerilatedContext context_;
    Vlitedram pins_{&context_};
    std::vector<Lane> lanes_;
    DfiModel chips_;
    Histogram latency_;
    uint64_t cycle_ = 0;
    uint64_t outstanding_ = 0;
};

void measure(const Options& options) {
    BareDram dram(options);
    run_stream(dram, options);
}

}  // namespace

int main(int argc, char** argv) { return run_program(argc, argv, measure); }
