// What a simulated SoC is started with, as +NAME=VALUE.
#pragma once

#include <verilated.h>

#include <string>

class Plusargs {
public:
    explicit Plusargs(VerilatedContext& context) : context_(context) {}

    std::string text(const std::string& name) const {
        const std::string match = context_.commandArgsPlusMatch((name + "=").c_str());
        return match.substr(name.size() + 2);
    }

    template <typename Number>
    Number get(const std::string& name) const {
        return static_cast<Number>(std::stoll(text(name)));
    }

private:
    VerilatedContext& context_;
};
