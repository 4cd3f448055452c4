// A line of numbers fits several formats, and many a file of none. This gathers what a format makes
// of a file's first lines, and says where that is not what its traces look like.
#pragma once

#include <set>

#include "text_formats.hpp"
#include "trend.hpp"

class Evidence {
public:
    void add(const Request& request, std::string_view line, std::string_view address) {
        gaps_.add(request.gap);
        times_.add(request.time);
        addresses_.add(request.address);
        if (request.writeback) writebacks_.add(*request.writeback);
        if (different_.size() < kMany) different_.insert(request.address);
        seen_hex_ |= address.find_first_not_of("0123456789") != address.npos;
        seen_operation_ |= line.find_first_of("RrWw") != line.npos;
    }

    bool addresses_look_decimal() const { return !seen_hex_ && different_.size() == kMany; }
    bool times_look_like_gaps() const { return is_enough(times_) && times_.is_like_gaps(); }

    // Why these are not gaps and addresses, or null.
    const char* against_gaps() const {
        if (!seen_operation_) {
            const bool with_writebacks = writebacks_.most() > 1;
            if (is_flag_or_size(addresses_) && (addresses_.most() != 0 || with_writebacks)) {
                return "its addresses look like flags or sizes";
            }
            if ((is_flag_or_size(writebacks_) || is_large_size(writebacks_)) &&
                addresses_.most() != 0) {
                return "its writebacks look like flags or sizes";
            }
            if (gaps_.count() >= kMany && gaps_.least() == 0 && gaps_.most() == 1 &&
                !with_writebacks) {
                return "its gaps are only 0 and 1, like flags";
            }
        }
        if (is_enough(gaps_) && gaps_.least() >= kLowestPc) return "its gaps look like addresses";
        return gaps_.is_like_times() ? "its gaps keep rising, like times" : nullptr;
    }

private:
    static constexpr size_t kMany = 16;
    static constexpr uint64_t kLargestSize = 64;
    static constexpr uint64_t kPage = 4096;
    static constexpr uint64_t kLowestPc = 1 << 22;  // where Linux loads a program

    static bool is_enough(const Trend& trend) { return trend.count() >= Trend::kEvidence; }

    bool is_flag_or_size(const Trend& column) const {
        const bool on_every_line = column.count() == gaps_.count();
        return on_every_line && column.most() <= (is_enough(column) ? kLargestSize : 1);
    }

    // Nothing writes back to the first page at every miss, while it reads beyond.
    bool is_large_size(const Trend& column) const {
        return is_enough(column) && column.count() == gaps_.count() && column.most() <= kPage &&
               addresses_.most() > kPage;
    }

    Trend gaps_;
    Trend times_;
    Trend addresses_;
    Trend writebacks_;
    std::set<uint64_t> different_;
    bool seen_hex_ = false;
    bool seen_operation_ = false;
};
