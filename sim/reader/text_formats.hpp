// The text formats: which field is what, and what a line of them means.
#pragma once

#include <optional>
#include <vector>

#include "fields.hpp"
#include "spooler.hpp"

enum Column : uint8_t {
    kGap,
    kTime,
    kUnit,  // of the time
    kOperation,
    kAddress,
    kWriteback,
    kBytes,
    kPc,
    kData,
    kOther
};
using Row = std::array<std::string_view, kOther + 1>;  // by Column; empty where the line has none

constexpr std::string_view kTickUnit = "tick";

struct Request {
    enum Kind { kRead, kWrite, kModify, kFetch, kNothing, kUntold };

    Kind kind = kRead;
    Pace pace = Pace::kNone;  // the format's, unless the time has a unit
    uint64_t gap = 0;
    uint64_t time = 0;
    uint64_t address = 0;
    uint64_t bytes = 1;
    std::optional<uint64_t> writeback;
    bool unusual = false;  // its meaning is clear, but this format is seldom written so
};

struct TextFormat {
    struct Word {
        std::string_view lower_case;
        Request::Kind kind;
    };

    enum Trait : unsigned {
        kOwnWordsOnly = 1,    // it is known by its operations, so R, W, read and write will not do
        kPunctuated = 2,      // both blanks and commas set its fields apart
        kEitherTimes = 4,     // its times are absolute in some files, and relative in others
        kNotByHeader = 8,     // its columns' names do not tell it from another format
        kNeverDetected = 16,  // nor do its lines
    };

    const char* name;
    const char* usage;
    Pace pace;
    uint64_t cache_bytes;  // unless the user gives a size
    unsigned radix;        // of addresses
    std::vector<Column> columns;
    size_t required;  // the first so many of them
    std::vector<Word> words;
    // For a format whose fields are not simply its columns. False if the line does not fit.
    bool (*arrange)(const Fields&, Row&) = nullptr;
    unsigned traits = 0;
    std::string_view signature = {};  // how its own first line begins, in lower case
    const char* advice = "";          // for a line that cannot be read

    bool has(Column column) const;
    bool is(Trait trait) const { return (traits & trait) != 0; }
    bool is_signed_by(std::string_view line) const;
    void by_position(std::string_view line, const Fields& fields, Row& row) const;
    Request interpret(const Row& row, unsigned address_radix) const;
};

const std::vector<TextFormat>& text_formats();
