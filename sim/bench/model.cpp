// Feeds tandem_policy_model from standard input, one case a line, and prints each choice:
// cycles, DRAM's lines and time, NVM's lines and time, then the gains for 10, 100, 300 and 500.
#include <cstdint>
#include <iostream>
#include <map>

#include "Vtandem_policy_model.h"
#include "coverage.hpp"

namespace {

// Shifts a field in at the low end of the packed statistics.
void append(uint32_t* words, unsigned bits, uint32_t value) {
    for (unsigned word = 3; word > 0; --word) {
        words[word] = words[word] << bits | words[word - 1] >> (32 - bits);
    }
    words[0] = words[0] << bits | value;
}

}  // namespace

int main() {
    VerilatedContext context;
    Vtandem_policy_model model(&context);
    const auto tick = [&model] {
        model.clk_i = 0;
        model.eval();
        model.clk_i = 1;
        model.eval();
    };
    model.rst_i = 1;
    tick();
    model.rst_i = 0;
    model.gain_valid_i = 1;

    for (;;) {
        model.stats_i = {};
        for (const unsigned bits : {24u, 26u, 20u, 26u, 20u}) {
            uint32_t value = 0;
            if (!(std::cin >> value)) {
                save_coverage(context);
                return 0;
            }
            append(model.stats_i.data(), bits, value);
        }
        std::map<unsigned, uint32_t> gains;
        for (const unsigned swaps : {10u, 100u, 300u, 500u}) std::cin >> gains[swaps];

        model.start_i = 1;
        tick();
        model.start_i = 0;
        model.stats_i = {};  // it must have captured them
        for (unsigned cycles = 0; model.busy_o; ++cycles) {
            if (cycles > 1000) return 1;
            model.gain_i = model.ask_o ? gains.at(model.ask_swaps_o) : 0;
            tick();
        }
        std::cout << model.choice_o << '\n';
    }
}
