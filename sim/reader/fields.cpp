#include "fields.hpp"

#include <algorithm>

#include "input.hpp"

namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// What a spreadsheet leaves in a cell must not pass for a comment.
bool is_error_cell(std::string_view line, size_t at) {
    const std::string_view text = line.substr(at);
    const size_t before = line.find_last_not_of('#', at);
    if (before != line.npos && (line[before] == ',' || line[before] == ';') &&
        line.substr(before + 1, 3) == "###") {
        return true;
    }
    for (const std::string_view error :
         {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}) {
        if (text.substr(0, error.size()) == error) return true;
    }
    return false;
}

[[noreturn]] void refuse(const char* what, std::string_view field, const std::string& why) {
    if (field.empty()) throw BadTrace(std::string("the ") + what + " is missing");
    throw BadTrace(std::string("the ") + what + " " + quoted(field) + " " + why);
}

[[noreturn]] void refuse_spelling(const char* what, std::string_view field, unsigned radix) {
    const bool rounded = field.find("E+") != field.npos || field.find("e+") != field.npos;
    refuse(
        what, field,
        std::string(radix == 16 ? "is not a hexadecimal number" : "is not a decimal or 0x number") +
            (rounded ? "; a spreadsheet may have rounded it" : ""));
}

uint64_t magnitude(std::string_view field, size_t from, unsigned radix, const char* what,
                   uint64_t most) {
    const bool prefixed = has_hex_prefix(field.substr(from));
    std::string_view digits = field.substr(from + (prefixed ? 2 : 0));
    const unsigned base = prefixed ? 16 : radix;
    // pandas writes 64.0 in a column that has empty cells. Up to 15 digits, a double is exact.
    const size_t whole = digits.size() - 2;
    if (base == 10 && whole <= 15 && digits.substr(whole) == ".0") digits.remove_suffix(2);
    uint64_t value = 0;
    bool overflow = false;
    for (const char c : digits) {
        const unsigned digit = digit_of(c);
        if (digit >= base) refuse_spelling(what, field, radix);
        overflow |= __builtin_mul_overflow(value, base, &value);
        overflow |= __builtin_add_overflow(value, digit, &value);
    }
    if (digits.empty()) refuse_spelling(what, field, radix);
    if (overflow || value > most) refuse(what, field, "is out of range");
    return value;
}

void add(Fields& fields, size_t index, std::string_view field) {
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"') {
        field = trimmed(field.substr(1, field.size() - 2));
    }
    if (index < Fields::kMost) fields.at[index] = field;
    if (!field.empty()) fields.count = index + 1;
    if (fields.count > Fields::kMost) throw BadTrace("the line has more than 16 fields");
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view content_of(std::string_view line) {
    if (line.substr(0, kByteOrderMark.size()) == kByteOrderMark) {
        line.remove_prefix(kByteOrderMark.size());
    }
    for (size_t n = 0; n < line.size(); ++n) {
        if ((line[n] == '#' && !is_error_cell(line, n)) ||
            (line[n] == '/' && line.substr(n, 2) == "//")) {
            return line.substr(0, n);
        }
    }
    return line;
}

char separator_of(std::string_view line) {
    for (const char c : line) {
        if (c == ',' || c == ';') return c;
    }
    return kBlanks;
}

void split(std::string_view line, char separator, Fields& fields) {
    fields.count = 0;
    size_t index = 0;
    for (size_t begin = 0, end = 0; begin < line.size(); begin = end + 1) {
        end = begin;
        if (separator == kBlanks) {
            while (end < line.size() && !is_blank(line[end])) ++end;
            if (end != begin) add(fields, index++, line.substr(begin, end - begin));
        } else {
            for (bool inside = false; end < line.size() && (inside || line[end] != separator);) {
                inside ^= line[end++] == '"';
            }
            add(fields, index++, trimmed(line.substr(begin, end - begin)));
        }
    }
}

uint64_t parse_number(std::string_view field, unsigned radix, const char* what, uint64_t most) {
    if (field.substr(0, 1) == "-") return magnitude(field, 1, radix, what, 0);
    return magnitude(field, 0, radix, what, most);
}

uint64_t parse_address(std::string_view field, unsigned radix, const char* what) {
    if (field.substr(0, 1) == "-") return -magnitude(field, 1, radix, what, uint64_t{1} << 63);
    return magnitude(field, 0, radix, what, UINT64_MAX);
}

bool has_hex_prefix(std::string_view field) {
    return field.size() > 2 && field[0] == '0' && lowered(field[1]) == 'x';
}

bool is_hex(std::string_view field) {
    if (has_hex_prefix(field)) field.remove_prefix(2);
    return std::all_of(field.begin(), field.end(), [](char c) { return digit_of(c) < 16; });
}

bool is_word(std::string_view field, std::string_view lower_case) {
    return std::equal(field.begin(), field.end(), lower_case.begin(), lower_case.end(),
                      [](char a, char b) { return lowered(a) == b; });
}

std::string quoted(std::string_view text) {
    constexpr size_t kLongest = 60;
    std::string shown = "'";
    for (const char c : text.substr(0, kLongest)) {
        char escape[8];
        std::snprintf(escape, sizeof escape, "\\x%02x", static_cast<uint8_t>(c));
        shown += c == '\t' ? " " : c >= ' ' && c <= '~' ? std::string(1, c) : escape;
    }
    return shown + (text.size() > kLongest ? "...'" : "'");
}
