// For `make coverage`: a model that counts coverage leaves its counts in $TANDEM_COVERAGE.
#pragma once

#include "verilated.h"

#if VM_COVERAGE
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "verilated_cov.h"

inline void save_coverage(VerilatedContext& context) {
    static unsigned saved = 0;
    const char* folder = std::getenv("TANDEM_COVERAGE");
    if (!folder) return;
    const std::string name = std::to_string(getpid()) + "-" + std::to_string(saved++);
    context.coveragep()->write(std::string(folder) + "/" + name + ".dat");
}
#else
inline void save_coverage(const VerilatedContext&) {}
#endif
