// A medium's cells. Host memory is spent only on the lines that are written, and only a bit on a
// line that is cleared, as the whole page table is at start-up.
#pragma once

#include <bitset>
#include <functional>
#include <iterator>
#include <string>
#include <unordered_map>
#include <utility>

#include "line.hpp"
#include "program.hpp"

class SparseMemory {
public:
    using Source = std::function<Line(uint64_t line)>;

    explicit SparseMemory(std::string name) : name_(std::move(name)) {}

    // A line holds `preload` until it is written, and `blank` once it has been cleared.
    void install(uint64_t lines, Source preload, Source blank = zeros) {
        lines_ = lines;
        preload_ = std::move(preload);
        blank_ = std::move(blank);
    }

    Line read(uint64_t line) const {
        check(line);
        if (const auto found = written_.find(line); found != written_.end()) return found->second;
        const auto block = cleared_.find(line / kBlockLines);
        const bool cleared = block != cleared_.end() && block->second[line % kBlockLines];
        return cleared ? blank_(line) : preload_(line);
    }

    void write(uint64_t line, const Line& data, uint64_t strobes) {
        check(line);
        if (strobes != UINT64_MAX) {
            const Line old = read(line);
            written_[line] = merged(old, data, strobes);
        } else if (data != Line{}) {
            written_[line] = data;
        } else {
            written_.erase(line);
            cleared_[line / kBlockLines].set(line % kBlockLines);
        }
    }

    // The chosen lines hold their preload again.
    template <typename Choose>
    void forget(Choose chosen) {
        for (auto each = written_.begin(); each != written_.end();) {
            each = chosen(each->first) ? written_.erase(each) : std::next(each);
        }
        for (auto& [block, lines] : cleared_) {
            for (uint64_t n = 0; n < kBlockLines; ++n) {
                if (lines[n] && chosen(block * kBlockLines + n)) lines.reset(n);
            }
        }
    }

private:
    static constexpr uint64_t kBlockLines = 1024;

    static Line zeros(uint64_t) { return {}; }

    static Line merged(Line cells, const Line& data, uint64_t strobes) {
        for (unsigned byte = 0; byte < kLineBytes; ++byte) {
            const uint64_t mask = (strobes >> byte & 1) * 0xff << byte % 8 * 8;
            cells[byte / 8] = (cells[byte / 8] & ~mask) | (data[byte / 8] & mask);
        }
        return cells;
    }

    void check(uint64_t line) const {
        if (line < lines_) return;
        throw DesignFailure(name_ + " was accessed past its end, at " + hex(line * kLineBytes));
    }

    std::string name_;
    uint64_t lines_ = 0;
    Source preload_;
    Source blank_;
    std::unordered_map<uint64_t, Line> written_;
    std::unordered_map<uint64_t, std::bitset<kBlockLines>> cleared_;
};
