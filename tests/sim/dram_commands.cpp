// Holds the commands on standard input to the DRAM's rules. Each is a name, a clock and a bank.
#include <iostream>

#include "dram_rules.hpp"

namespace {

void check_commands(const Options&) {
    DramRules rules;
    std::string name;
    DramRules::Clock clock = 0;
    for (unsigned bank = 0; std::cin >> name >> clock >> bank;) {
        rules.pass_time(clock);
        if (name == "ACT") rules.activate(clock, bank);
        if (name == "RD" || name == "RDA") rules.read(clock, bank, name == "RDA");
        if (name == "WR" || name == "WRA") rules.write(clock, bank, name == "WRA");
        if (name == "PRE") rules.precharge(clock, bank);
        if (name == "PREA") rules.precharge_all(clock);
        if (name == "REF") rules.refresh(clock);
        if (name == "ZQCS") rules.calibrate(clock);
    }
}

}  // namespace

int main(int argc, char** argv) { return run_program(argc, argv, check_commands); }
