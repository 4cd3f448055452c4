// How far the core's counts, which may be sampled, are from the accesses that they stand for.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <vector>

class CountError {
public:
    // An access of so many lines has added `amount` to its page's count: 0 if it was left out.
    void note(uint64_t page, unsigned lines, unsigned amount) {
        Page& noted = pages_[page];
        noted.lines += lines;
        noted.counted += amount;
        left_out_ += amount == 0 && lines != 0;
    }

    uint64_t left_out() const { return left_out_; }

    // The largest relative error among the most used pages.
    double of_hottest(size_t count) const {
        std::vector<Page> ranked;
        for (const auto& [number, page] : pages_) {
            if (page.lines != 0) ranked.push_back(page);
        }
        std::sort(ranked.begin(), ranked.end(), [](const Page& a, const Page& b) {
            return a.lines != b.lines ? a.lines > b.lines : a.error() > b.error();
        });
        ranked.resize(std::min(count, ranked.size()));

        double worst = 0;
        for (const Page& page : ranked) worst = std::max(worst, page.error());
        return worst;
    }

private:
    struct Page {
        uint64_t lines = 0;
        uint64_t counted = 0;

        double error() const {
            return std::abs(static_cast<double>(counted) / static_cast<double>(lines) - 1);
        }
    };

    std::unordered_map<uint64_t, Page> pages_;
    uint64_t left_out_ = 0;
};
