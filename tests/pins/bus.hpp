// The benches' AXI parts, at the widths of this build. pin_bench.py writes parameters.hpp for it.
#pragma once

#include <cstdint>

#include "axi.hpp"
#include "axi_pins.hpp"
#include "parameters.hpp"
#include "scoreboard.hpp"

constexpr unsigned kPorts = kNumPorts;
constexpr uint64_t kWordBytes = kDataWidth / 8;
constexpr unsigned kWordSize = __builtin_ctz(kWordBytes);  // as AxSIZE
constexpr uint64_t kLineWords = kMediaLineBytes / kWordBytes;
constexpr uint64_t kPageLines = kPageBytes / kMediaLineBytes;

// Gigabytes take too long to wipe or to read. So such builds set NewNvm, their NVM starts as zeros,
// and tenants use a sample of the pages.
constexpr bool kGigabytes = kNewNvm;

using axi::kDecerr, axi::kOkay, axi::kSlverr, axi::Mask;
using AxiPins = axi::Pins<kWordBytes>;
using Word = axi::Word<kWordBytes>;
using Beat = axi::Beat<kWordBytes>;
using Burst = axi::Burst<kWordBytes>;

constexpr Mask kWholeWord = Beat::kWhole;

constexpr uint64_t word_of(uint64_t address) { return address & -kWordBytes; }
