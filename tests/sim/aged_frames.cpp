// Prints the page that each frame of an aged table holds, DRAM's frames first.
#include <iostream>

#include "page_table.hpp"
#include "program.hpp"

namespace {

void print_frames(const Options& options) {
    const uint64_t dram = options.number("dram"), nvm = options.number("nvm");
    const PageTable table = PageTable::aged({1, dram, nvm, dram + nvm}, options.number("seed"));
    for (uint64_t frame = 0; frame < dram + nvm; ++frame) {
        std::cout << table.line_at(frame) << '\n';
    }
}

}  // namespace

int main(int argc, char** argv) { return run_program(argc, argv, print_frames); }
