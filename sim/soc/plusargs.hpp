// The numbers that a simulated SoC is started with, as +NAME=NUMBER.
#pragma once

#include <verilated.h>

#include <string>

class Plusargs {
public:
    explicit Plusargs(VerilatedContext& context) : context_(context) {}

    template <typename Number>
    Number get(const std::string& name) const {
        const std::string match = context_.commandArgsPlusMatch((name + "=").c_str());
        return static_cast<Number>(std::stoll(match.substr(name.size() + 2)));
    }

private:
    VerilatedContext& context_;
};
