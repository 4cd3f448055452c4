#include "text_formats.hpp"

#include <algorithm>

namespace {

using Word = TextFormat::Word;

constexpr Word kClearWords[] = {{"r", Request::kRead},
                                {"w", Request::kWrite},
                                {"read", Request::kRead},
                                {"write", Request::kWrite}};

void read_operation(const TextFormat& format, std::string_view field, Request& request) {
    const auto found_in = [&](const auto& words) {
        for (const Word& word : words) {
            if (!is_word(field, word.lower_case)) continue;
            request.kind = word.kind;
            return true;
        }
        return false;
    };
    if (found_in(format.words)) {
        request.unusual = digit_of(field[0]) < 10;  // a number says little about what it is
        return;
    }
    request.unusual = true;
    if (!format.is(TextFormat::kOwnWordsOnly) && found_in(kClearWords)) return;
    if (field.empty()) throw BadTrace("the operation is missing");
    std::string known;
    for (const Word& word : format.words) known += ", " + std::string(word.lower_case);
    throw BadTrace("the operation " + quoted(field) + " is none of" + known.substr(1));
}

uint64_t picoseconds(std::string_view time, std::string_view unit) {
    constexpr std::pair<std::string_view, uint64_t> kUnits[] = {
        {"ps", 1}, {"ns", 1000}, {"us", 1'000'000}};
    for (const auto& [name, scale] : kUnits) {
        if (is_word(unit, name)) return parse_decimal(time, scale, "time");
    }
    throw BadTrace("the unit " + quoted(unit) + " is none of ps, ns, us");
}

void read_time(std::string_view time, std::string_view unit, Request& request) {
    // Or an address could pass for one.
    if (time.find_first_of("xX") != time.npos) {
        throw BadTrace("the cycle " + quoted(time) + " is not a decimal number");
    }
    if (!unit.empty()) request.pace = unit == kTickUnit ? Pace::kTicks : Pace::kStated;
    request.time =
        request.pace == Pace::kStated ? picoseconds(time, unit) : parse_number(time, 10, "cycle");
}

std::string_view without(std::string_view field, std::string_view before, std::string_view after) {
    if (field.substr(0, before.size()) == before) field.remove_prefix(before.size());
    if (!field.empty() && field.substr(field.size() - 1) == after) field.remove_suffix(1);
    return field;
}

}  // namespace

bool TextFormat::has(Column column) const {
    return std::find(columns.begin(), columns.end(), column) != columns.end();
}

bool TextFormat::is_signed_by(std::string_view line) const {
    if (signature.empty()) return false;
    line.remove_prefix(std::min(line.find_first_not_of(" \t\""), line.size()));
    return is_word(line.substr(0, signature.size()), signature);
}

void TextFormat::by_position(std::string_view line, const Fields& fields, Row& row) const {
    const bool fits =
        arrange ? arrange(fields, row) : fields.count >= required && fields.count <= columns.size();
    if (!fits)
        throw BadTrace(std::string("expected `") + usage + "`, got " + quoted(trimmed(line)));
    for (size_t n = 0; !arrange && n < fields.count; ++n) row[columns[n]] = fields.at[n];
}

Request TextFormat::interpret(const Row& row, unsigned address_radix) const {
    const auto given = [&](Column column) {
        const auto beyond = columns.begin() + static_cast<long>(required);
        return !row[column].empty() || std::find(columns.begin(), beyond, column) != beyond;
    };
    Request request;
    request.pace = pace;
    if (given(kGap)) request.gap = parse_number(row[kGap], 10, "gap", Spooler::kMaxGap);
    if (given(kTime)) read_time(without(row[kTime], "", ":"), row[kUnit], request);
    if (given(kOperation)) read_operation(*this, row[kOperation], request);
    request.address = parse_address(without(row[kAddress], "", ":"), address_radix,
                                    words.empty() ? "read address" : "address");
    if (given(kWriteback)) {
        if (row[kWriteback] == "-1")
            throw BadTrace("a writeback of -1 may mean none; leave it out");
        request.writeback = parse_address(row[kWriteback], address_radix, "writeback address");
    }
    if (given(kBytes)) request.bytes = parse_number(without(row[kBytes], "(", ")"), 10, "size");
    if (given(kPc)) {
        const std::string_view pc = without(row[kPc], "", ":");
        parse_address(pc, 16, "PC");
        if (pc.size() > kLongestHexNumber) throw BadTrace("the PC " + quoted(pc) + " is too long");
    }
    request.unusual |=
        given(kData) && row[kData].size() <= kLongestHexNumber && !has_hex_prefix(row[kData]);
    if (!is_hex(row[kData]))
        throw BadTrace("the data " + quoted(row[kData]) + " is not hexadecimal");
    return request;
}
