// What gem5's commands do. A trace has their numbers in MemCmd::Command, which grew in the middle
// three times, and does not name its release. So this keeps the releases that fit it so far.
#pragma once

#include <algorithm>
#include <vector>

#include "input.hpp"

class Gem5Commands {
public:
    enum Effect { kNoData = 0, kReads = 1, kWrites = 2, kSwaps = 3, kNoRequest = 4 };

    // The oldest numbers differ for the commonest commands, so they are taken only when asked for.
    explicit Gem5Commands(const std::string& format) {
        if (format == "gem5-19") releases_ = {k19};
        if (format == "gem5-21") releases_ = {k21};
        if (format == "gem5-22") releases_ = {k22, kLatest};
    }

    // Drops the releases in which this is no request.
    void note(uint64_t command) {
        const auto lacks = [command](Release r) { return effect_in(r, command) == kNoRequest; };
        if (std::all_of(releases_.begin(), releases_.end(), lacks)) {
            std::string message = "command " + std::to_string(command) + " is no request";
            if (!lacks(k19)) message += "; for a trace of gem5 19 or 20.0, give --format gem5-19";
            throw BadTrace(message);
        }
        releases_.erase(std::remove_if(releases_.begin(), releases_.end(), lacks), releases_.end());
    }

    bool is_in_doubt(uint64_t command) const {
        return effect_in(releases_.front(), command) != effect_in(releases_.back(), command);
    }

    Effect effect_of(uint64_t command) const {
        if (is_in_doubt(command)) {
            throw BadTrace("what command " + std::to_string(command) + " does depends on gem5's " +
                           "release; give --format gem5-19 (to 20.0), gem5-21 (20.1 to 21.2) " +
                           "or gem5-22 (all later ones)");
        }
        return effect_in(releases_.front(), command);
    }

private:
    enum Release { k19, k21, k22, kLatest };  // to 20.0, to 21.2, 22.0, and from 22.1

    // Each step makes room for the commands that the next release added.
    static uint64_t renumbered(Release release, uint64_t command) {
        if (release <= k19 && command >= 6) command += 1;   // WriteCompleteResp
        if (release <= k19 && command >= 35) command += 2;  // MemSync
        if (release <= k21 && command >= 30) command += 4;  // LockedRMW
        if (release <= k22 && command >= 48) command += 2;  // ReadError, WriteError
        return command;
    }

    static Effect effect_in(Release release, uint64_t command) {
        if (command > UINT32_MAX) return kNoRequest;
        // clang-format off
        switch (renumbered(release, command)) {
            case 1:                              // ReadReq
            case 11: case 12: case 13:           // prefetches
            case 20: case 22: case 24: case 25:  // a cache's fills
            case 26: case 30:                    // LoadLockedReq, LockedRMWReadReq
                return kReads;
            case 4: case 16:                     // WriteReq, WriteLineReq
            case 7: case 8: case 9:              // WritebackDirty, WritebackClean, WriteClean
            case 27: case 32:                    // StoreCondReq, LockedRMWWriteReq
                return kWrites;
            case 34:                             // SwapReq
                return kSwaps;
            case 10: case 17: case 18: case 28:  // CleanEvict, upgrades, a failed conditional store
            case 38: case 39: case 42: case 44:  // fences and cleaning
            case 52: case 53: case 54:           // PrintReq, FlushReq, InvalidateReq
                return kNoData;
            case 56: case 58: case 59:           // HTMReq, HTMAbort, TlbiExtSync
                return release == k19 ? kNoRequest : kNoData;
            default:
                return kNoRequest;
        }
        // clang-format on
    }

    std::vector<Release> releases_ = {k21, k22, kLatest};  // from the oldest
};
