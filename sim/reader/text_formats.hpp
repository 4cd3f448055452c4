// The text formats: which field is what, and what a line of them means.
#pragma once

#include <optional>
#include <vector>

#include "fields.hpp"
#include "spooler.hpp"

enum Column : uint8_t { kGap, kTime, kOperation, kAddress, kWriteback, kBytes, kPc, kData, kOther };
using Row = std::array<std::string_view, kOther + 1>;  // by Column; empty where the line has none

struct Request {
    enum Kind { kRead, kWrite, kModify, kFetch };

    Kind kind = kRead;
    uint64_t gap = 0;
    uint64_t time = 0;
    uint64_t address = 0;
    uint64_t bytes = 1;
    std::optional<uint64_t> writeback;
    bool foreign_word = false;  // its operation is clear, but not as this format spells it
};

struct TextFormat {
    struct Word {
        std::string_view lower_case;
        Request::Kind kind;
    };

    const char* name;
    const char* usage;
    Pace pace;
    bool unfiltered;
    unsigned radix;  // of addresses
    std::vector<Column> columns;
    size_t required;  // the first so many of them
    std::vector<Word> words;
    // For a format whose fields are not simply its columns. False if the line does not fit.
    bool (*arrange)(const Fields&, Row&) = nullptr;

    bool has(Column column) const;
    void by_position(std::string_view line, const Fields& fields, Row& row) const;
    Request interpret(const Row& row, unsigned address_radix) const;
};

const std::vector<TextFormat>& text_formats();
