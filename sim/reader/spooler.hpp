// Takes the requests of any format, counts them, and writes what reaches memory as the records of
// spool_record.hpp. Pages are numbered in the order of their first use.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cache.hpp"
#include "input.hpp"
#include "program.hpp"
#include "spool_record.hpp"

// What spaces a format's requests. A tick is taken for gem5's; a stated unit is the file's own.
enum class Pace { kInstructions, kMemoryClock, kCpuClock, kTicks, kStated, kNone };

inline bool has_times(Pace pace) { return pace != Pace::kInstructions && pace != Pace::kNone; }

class Spooler {
public:
    static constexpr uint64_t kMaxGap = 1'000'000'000'000;
    static constexpr uint64_t kMaxRequestBytes = 65536;
    static constexpr uint64_t kUsualCacheBytes = 512 << 10;
    static constexpr uint64_t kPicoseconds = 1'000'000'000'000;  // in a second

    struct Page {
        uint64_t number;
        uint64_t first_use;  // instructions, cycles or requests before it
        uint64_t parts;      // a bit for each 4 KiB of it that is used
    };

    // Without a `spool` it only counts.
    Spooler(const Options& options, std::FILE* spool);

    // The format's own `cache_bytes` hold unless the user has given a size.
    void begin(const std::string& format, Pace pace, uint64_t cache_bytes,
               uint64_t stated_hz = kPicoseconds);

    // Moves on by instructions, of which the last makes the accesses that follow; or, in a trace
    // that has none, by one request.
    void advance(uint64_t count = 1) { position_ += count; }
    void at(uint64_t time);
    void access(uint64_t address, uint64_t bytes, bool write);
    void miss(uint64_t address, std::optional<uint64_t> writeback);
    void end();

    // Whether the rest of the trace lies beyond its limit.
    bool full() const { return position_ > last_ || records_ >= most_records_; }

    const std::vector<Page>& pages() const { return pages_; }
    std::string summary() const;  // in JSON

private:
    bool counted() const { return position_ > skip_ && !full(); }
    uint64_t length() const;
    void touch(uint64_t line, bool write);
    void emit(std::optional<uint64_t> read, std::optional<uint64_t> write);
    uint32_t renumber(std::optional<uint64_t> line);
    void flush();

    const Options& options_;
    std::FILE* spool_;
    uint64_t page_lines_;
    uint64_t skip_;
    uint64_t last_;
    uint64_t most_records_;

    std::string format_;
    Pace pace_ = Pace::kNone;
    uint64_t ticks_a_second_ = 0;
    uint64_t cycles_a_second_;
    uint64_t cache_bytes_ = 0;
    std::optional<Cache> cache_;

    uint64_t position_ = 0;
    std::optional<uint64_t> first_time_;
    uint64_t latest_time_ = 0;
    uint64_t cycle_ = 0;
    uint64_t spooled_ = 0;  // instructions, cycles or requests that the records account for

    std::unordered_map<uint64_t, uint32_t> index_of_;
    std::vector<Page> pages_;
    std::vector<SpoolRecord> unwritten_;

    uint64_t reads_ = 0;
    uint64_t writes_ = 0;
    uint64_t lines_read_ = 0;
    uint64_t lines_written_ = 0;
    uint64_t records_ = 0;
    uint64_t out_of_order_ = 0;
};
