// Splits a line of text into fields, and reads numbers from them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

constexpr char kBlanks = ' ';             // as a separator: any run of spaces and tabs
constexpr size_t kLongestHexNumber = 18;  // characters, with its 0x

struct Fields {
    static constexpr size_t kMost = 16;

    std::array<std::string_view, kMost> at;
    size_t count = 0;  // without empty ones at the end
};

// The line without its comment and byte-order mark.
std::string_view content_of(std::string_view line);
std::string_view trimmed(std::string_view text);

// A comma or a semicolon if the line has one, and otherwise kBlanks. A line is not split at both,
// so that `10 4,096` is an error and not three numbers. After three words, one is part of a number.
char separator_of(std::string_view line);
void split(std::string_view line, char separator, Fields& fields);
// Splits each field again at its blanks.
void split_further(Fields& fields);

// `radix` applies unless the field begins with 0x. `what` names it in errors.
uint64_t parse_number(std::string_view field, unsigned radix, const char* what,
                      uint64_t most = UINT64_MAX);
// A number that may have a fraction, times `scale`, which is a power of ten.
uint64_t parse_decimal(std::string_view field, uint64_t scale, const char* what);
// Some tracers print addresses as signed numbers.
uint64_t parse_address(std::string_view field, unsigned radix, const char* what);

bool has_hex_prefix(std::string_view field);
bool is_hex(std::string_view field);  // of any length
bool is_word(std::string_view field, std::string_view lower_case);

// In quotes, cut short, and with nothing in it that a terminal would obey.
std::string quoted(std::string_view text);

inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline char lowered(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

// A digit's value, or 16.
inline unsigned digit_of(char c) {
    static constexpr auto kDigits = [] {
        std::array<uint8_t, 256> digits{};
        for (uint8_t& digit : digits) digit = 16;
        for (uint8_t n = 0; n < 10; ++n) digits[size_t{'0'} + n] = n;
        for (uint8_t n = 10; n < 16; ++n) digits['a' - 10u + n] = digits['A' - 10u + n] = n;
        return digits;
    }();
    return kDigits[static_cast<uint8_t>(c)];
}
