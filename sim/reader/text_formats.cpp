#include "text_formats.hpp"

#include <algorithm>

namespace {

using Word = TextFormat::Word;
constexpr auto kRead = Request::kRead;
constexpr auto kWrite = Request::kWrite;

constexpr Word kClearWords[] = {{"r", kRead}, {"w", kWrite}, {"read", kRead}, {"write", kWrite}};

// Data tells an NVMain line from USIMM's, whose fourth field is a PC.
bool arrange_nvmain(const Fields& fields, Row& row) {
    constexpr size_t kLongestPc = 18;
    if (fields.count < 3 || fields.count > 6) return false;
    if (fields.count == 4 && fields.at[3].size() <= kLongestPc) return false;
    row[kTime] = fields.at[0];
    row[kOperation] = fields.at[1];
    row[kAddress] = fields.at[2];
    return std::all_of(&fields.at[3], &fields.at[fields.count], is_hex);
}

bool arrange_dramsys(const Fields& fields, Row& row) {
    const size_t colon = fields.at[0].find(':');
    const bool apart = colon == std::string_view::npos;
    if (fields.count < 2 || (apart && fields.at[1] != ":")) return false;
    row[kTime] = fields.at[0].substr(0, colon);

    size_t next = apart ? 2 : 1;
    const auto take = [&] { return next < fields.count ? fields.at[next++] : std::string_view(); };
    std::string_view field = apart ? "" : fields.at[0].substr(colon + 1);
    if (field.empty()) field = take();
    if (field.substr(0, 1) == "(") row[kBytes] = std::exchange(field, take());
    row[kOperation] = field;
    row[kAddress] = take();
    row[kData] = take();
    return next == fields.count;
}

// valgrind puts a blank after the letter, and a comma before the size.
bool arrange_lackey(const Fields& fields, Row& row) {
    const bool joined = fields.at[0].size() > 2 && is_blank(fields.at[0][1]);
    if (fields.count != (joined ? 2 : 3)) return false;
    row[kOperation] = joined ? fields.at[0].substr(0, 1) : fields.at[0];
    row[kAddress] = joined ? trimmed(fields.at[0].substr(1)) : fields.at[1];
    row[kBytes] = fields.at[fields.count - 1];
    return true;
}

void read_operation(const TextFormat& format, std::string_view field, Request& request) {
    const auto found_in = [&](const auto& words) {
        for (const Word& word : words) {
            if (!is_word(field, word.lower_case)) continue;
            request.kind = word.kind;
            return true;
        }
        return false;
    };
    if (found_in(format.words)) return;
    request.foreign_word = true;
    // These two are known by nothing but their words.
    if (format.columns[0] != kOperation && found_in(kClearWords)) return;
    if (field.empty()) throw BadTrace("the operation is missing");
    std::string known;
    for (const Word& word : format.words) known += ", " + std::string(word.lower_case);
    throw BadTrace("the operation " + quoted(field) + " is none of" + known.substr(1));
}

std::string_view without(std::string_view field, std::string_view before, std::string_view after) {
    if (field.substr(0, before.size()) == before) field.remove_prefix(before.size());
    if (!field.empty() && field.substr(field.size() - 1) == after) field.remove_suffix(1);
    return field;
}

}  // namespace

const std::vector<TextFormat>& text_formats() {
    // clang-format off
    static const std::vector<Word> letters = {{"r", kRead}, {"w", kWrite}};
    static const std::vector<TextFormat> formats = {
        {"ramulator-cpu", "<gap> <read address> [<writeback address>]",
         Pace::kInstructions, false, 10, {kGap, kAddress, kWriteback}, 2, {}},
        {"ramulator-unfiltered", "<gap> <address> R|W",
         Pace::kInstructions, true, 10, {kGap, kAddress, kOperation}, 3, letters},
        {"ramulator-dram", "<hex address> [R|W]",
         Pace::kNone, false, 16, {kAddress, kOperation}, 1, letters},
        {"ramulator2-ls", "LD|ST <address>",
         Pace::kNone, false, 10, {kOperation, kAddress}, 2, {{"ld", kRead}, {"st", kWrite}}},
        {"dramsim", "<hex address> <operation> <cycle>",
         Pace::kMemoryClock, false, 16, {kAddress, kOperation, kTime}, 3,
         {{"read", kRead}, {"write", kWrite}, {"ifetch", kRead}, {"p_fetch", kRead},
          {"p_mem_rd", kRead}, {"p_lock_rd", kRead}, {"p_mem_wr", kWrite}, {"p_lock_wr", kWrite},
          {"boff", kWrite}}},
        {"nvmain", "<cycle> R|W <hex address> [<128 hex digits> [<old data>] <thread>]",
         Pace::kCpuClock, false, 16, {kTime, kOperation, kAddress, kData}, 3, letters,
         arrange_nvmain},
        {"dramsys", "<cycle>: [(<bytes>)] read|write <hex address> [<data>]",
         Pace::kMemoryClock, false, 16, {kTime, kOperation, kAddress, kBytes, kData}, 3,
         {{"read", kRead}, {"write", kWrite}}, arrange_dramsys},
        {"usimm", "<gap> R|W <hex address> [<pc>]",
         Pace::kInstructions, false, 16, {kGap, kOperation, kAddress, kPc}, 3, letters},
        {"lackey", "I|L|S|M <hex address>,<size>",
         Pace::kInstructions, true, 16, {kOperation, kAddress, kBytes}, 3,
         {{"i", Request::kFetch}, {"l", kRead}, {"s", kWrite}, {"m", Request::kModify}},
         arrange_lackey},
    };
    // clang-format on
    return formats;
}

bool TextFormat::has(Column column) const {
    return std::find(columns.begin(), columns.end(), column) != columns.end();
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
    if (given(kGap)) request.gap = parse_number(row[kGap], 10, "gap", Spooler::kMaxGap);
    if (given(kTime)) {
        const std::string_view time = without(row[kTime], "", ":");
        // Or an address could pass for one.
        if (time.find_first_of("xX") != time.npos) {
            throw BadTrace("the cycle " + quoted(time) + " is not a decimal number");
        }
        request.time = parse_number(time, 10, "cycle");
    }
    if (given(kOperation)) read_operation(*this, row[kOperation], request);
    request.address =
        parse_address(row[kAddress], address_radix, words.empty() ? "read address" : "address");
    if (given(kWriteback)) {
        if (row[kWriteback] == "-1")
            throw BadTrace("a writeback of -1 may mean none; leave it out");
        request.writeback = parse_address(row[kWriteback], address_radix, "writeback address");
    }
    if (given(kBytes)) request.bytes = parse_number(without(row[kBytes], "(", ")"), 10, "size");
    if (given(kPc)) parse_address(row[kPc], 16, "PC");
    if (request.kind == kWrite && has(kPc) && given(kPc) && row[kPc].size() <= 2) {
        throw BadTrace("the PC " + quoted(row[kPc]) + " looks like NVMain's thread, without data");
    }
    if (row[kPc].size() > 18) throw BadTrace("the PC " + quoted(row[kPc]) + " is too long");
    if (!is_hex(row[kData]))
        throw BadTrace("the data " + quoted(row[kData]) + " is not hexadecimal");
    return request;
}
