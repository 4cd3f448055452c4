// Reads a trace that has been parsed and spooled, and puts its pages where the placement says.
#pragma once

#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "program.hpp"
#include "spool_record.hpp"

struct Miss {
    uint64_t gap = 0;  // as in SpoolRecord
    std::optional<uint64_t> read;
    std::optional<uint64_t> writeback;
};

class Spool {
public:
    Spool(const std::string& path, const std::string& placement, uint64_t lines_per_page,
          uint64_t window)
        : file_(path, std::ios::binary), lines_per_page_(lines_per_page), window_(window) {
        std::ifstream pages(placement, std::ios::binary);
        if (!file_ || !pages) throw std::runtime_error("cannot open " + path + " or " + placement);
        for (uint32_t page = 0; read_raw(pages, page);) pages_.push_back(page);
        accesses_.resize(pages_.size());
    }

    std::optional<Miss> next() {
        SpoolRecord record{};
        if (!read_raw(file_, record)) return std::nullopt;
        Miss miss{record.gap, std::nullopt, std::nullopt};
        if (record.read != SpoolRecord::kNoLine) miss.read = place(record.read);
        if (record.writeback != SpoolRecord::kNoLine) miss.writeback = place(record.writeback);
        return miss;
    }

    // How often each of the trace's pages has come up so far.
    const std::vector<uint64_t>& accesses() const { return accesses_; }

    void rewind() {
        file_.clear();
        file_.seekg(0);
    }

private:
    template <typename T>
    static bool read_raw(std::ifstream& file, T& value) {
        return static_cast<bool>(file.read(reinterpret_cast<char*>(&value), sizeof value));
    }

    uint64_t place(uint32_t line) {
        ++accesses_.at(line / lines_per_page_);
        return window_ + pages_[line / lines_per_page_] * lines_per_page_ + line % lines_per_page_;
    }

    std::ifstream file_;
    uint64_t lines_per_page_;
    uint64_t window_;  // its first line
    std::vector<uint32_t> pages_;
    std::vector<uint64_t> accesses_;
};
