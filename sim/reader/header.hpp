// The first line of a CSV file, which says by name which column is what.
#pragma once

#include "text_formats.hpp"

class Header {
public:
    // Nothing, unless the line is made of names of which one means an address.
    static std::optional<Header> parse(std::string_view line, bool commented);

    // A comment need not be written as the lines are.
    char separator(std::string_view line) const {
        return commented_ ? separator_of(line) : separator_;
    }
    bool repeated_by(std::string_view line) const { return trimmed(line) == text_; }

    // Whether these are a format's columns, and whether also in its order.
    bool fits(const TextFormat& format) const;
    bool in_order_of(const TextFormat& format) const;

    void by_name(const Fields& fields, Row& row) const;

private:
    bool has(Column column) const;

    bool commented_ = false;
    std::string text_;
    char separator_ = kBlanks;
    std::vector<Column> columns_;
    std::string_view unit_;  // of the time
};
