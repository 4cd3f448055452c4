// A medium's cells. Host memory is spent only on the parts that are touched.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "line.hpp"
#include "program.hpp"

class SparseMemory {
public:
    using Preload = std::function<Line(uint64_t line)>;

    explicit SparseMemory(std::string name) : name_(std::move(name)) {}

    void install(uint64_t lines, Preload preload) {
        lines_ = lines;
        preload_ = std::move(preload);
        chunks_.resize(lines / kChunkLines + 1);
    }

    Line& at(uint64_t line) {
        if (line >= lines_) {
            throw DesignFailure(name_ + " was accessed past its end, at " + hex(line * kLineBytes));
        }
        auto& chunk = chunks_[line / kChunkLines];
        if (!chunk) {
            chunk = std::make_unique<Chunk>();
            for (uint64_t i = 0; i < kChunkLines; ++i) {
                (*chunk)[i] = preload_(line - line % kChunkLines + i);
            }
        }
        return (*chunk)[line % kChunkLines];
    }

    void write(uint64_t line, const Line& data, uint64_t strobes) {
        Line& cells = at(line);
        if (strobes == UINT64_MAX) {
            cells = data;
            return;
        }
        for (unsigned byte = 0; byte < kLineBytes; ++byte) {
            const uint64_t mask = (strobes >> byte & 1) * 0xff << byte % 8 * 8;
            cells[byte / 8] = (cells[byte / 8] & ~mask) | (data[byte / 8] & mask);
        }
    }

private:
    static constexpr uint64_t kChunkLines = 64;
    using Chunk = std::array<Line, kChunkLines>;

    std::string name_;
    uint64_t lines_ = 0;
    Preload preload_;
    std::vector<std::unique_ptr<Chunk>> chunks_;
};
