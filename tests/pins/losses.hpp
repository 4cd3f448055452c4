// What a device's bad lines may cost its tenants: a line for each that cannot be read, or in the
// volatile window a page. One that only fails writes costs nothing while there are spares.
#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "bus.hpp"

struct Losses {
    // A read has failed. Gives whether that is within bounds.
    bool add(uint64_t address, bool persistent, bool out_of_spares) {
        if (persistent) {
            lines.insert(address & -kMediaLineBytes);
            return lines.size() <= causes + doubts.size();
        }
        // Without a spare, the swap that meets a bad slot also sends another page there.
        pages.insert(address & -kPageBytes);
        return pages.size() <= (out_of_spares ? 2 * (causes + worn) : causes);
    }

    uint64_t causes = 0;              // lines that could not be read, and errors by chance
    uint64_t worn = 0;                // lines that fail writes
    std::set<uint64_t> lines, pages;  // their addresses; the pages since the reset
    std::set<std::pair<uint64_t, uint64_t>> doubts;  // regions' moves whose record may be lost
};
