#include "fields.hpp"

#include <algorithm>

#include "input.hpp"

namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// A cell such as #DIV/0! or #### stands where a number failed, and must not pass for a comment.
// In any language it is a word of capitals that ends in ! or ?, or a short form of #N/A.
bool is_error_cell(std::string_view line, size_t at) {
    const std::string_view cell = line.substr(at, line.find_first_of(" \t,;\"", at) - at);
    const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
    if (cell.size() < 3 || std::any_of(cell.begin(), cell.end(), is_small)) return false;
    const bool not_available = cell[1] == 'N' && cell.size() <= 4;
    const bool marked = cell.back() == '!' || cell.back() == '?' || not_available;
    if (at != 0 && (line[at - 1] == ',' || line[at - 1] == ';')) return marked || cell[2] == '#';
    const std::string_view after = trimmed(line.substr(at + cell.size()));
    return marked && cell.find_first_of("/!?") != cell.npos && cell[1] >= 'A' && cell[1] <= 'Z' &&
           (after.empty() || after.find_first_of("0123456789") != after.npos ||
            after.find_first_of(",;") == 0 || after.size() == 1);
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
    // 64.0 is a whole number that has been a double, which is exact up to 15 digits.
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
    // Tools set their own messages and rules apart with a doubled mark, as valgrind's ==7== is.
    if (line.size() > 1 && line[0] == line[1] && (line[0] == '=' || line[0] == '-')) {
        return {};
    }
    for (size_t n = 0; n < line.size(); ++n) {
        if (line[n] == '#' && is_error_cell(line, n)) break;
        if (line[n] == '#' || (line[n] == '/' && line.substr(n, 2) == "//")) {
            return line.substr(0, n);
        }
    }
    return line;
}

char separator_of(std::string_view line) {
    size_t words = 0;
    for (size_t n = 0; n < line.size(); ++n) {
        if (line[n] == ',' || line[n] == ';') {
            const bool in_a_number = words > 2 && digit_of(line[n - 1]) < 10;
            return in_a_number ? kBlanks : line[n];
        }
        words += !is_blank(line[n]) && (n == 0 || is_blank(line[n - 1]));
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

void split_further(Fields& fields) {
    const Fields cells = fields;
    Fields words;
    size_t index = 0;
    for (size_t n = 0; n < cells.count; ++n) {
        split(cells.at[n], kBlanks, words);
        if (words.count == 0) add(fields, index++, {});
        for (size_t k = 0; k < words.count; ++k) add(fields, index++, words.at[k]);
    }
}

uint64_t parse_number(std::string_view field, unsigned radix, const char* what, uint64_t most) {
    if (field.substr(0, 1) == "-") return magnitude(field, 1, radix, what, 0);
    return magnitude(field, 0, radix, what, most);
}

uint64_t parse_decimal(std::string_view field, uint64_t scale, const char* what) {
    const size_t point = std::min(field.find('.'), field.size());
    std::string whole(field.substr(0, point));
    // Only a point shows that the commas before it set thousands apart.
    for (size_t end = point; point < field.size() && end > 4 && whole[end - 4] == ','; end -= 4) {
        whole.erase(end - 4, 1);
    }
    uint64_t value = scale * parse_number(whole, 10, what, UINT64_MAX / scale - 1);
    for (size_t n = point + 1; n < field.size(); ++n) {
        if (digit_of(field[n]) >= 10) refuse(what, field, "is not a decimal number");
        scale /= 10;
        value += scale * digit_of(field[n]);
    }
    return value;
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
