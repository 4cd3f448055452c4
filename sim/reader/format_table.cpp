// What is particular to each text format.
#include <algorithm>

#include "text_formats.hpp"

namespace {

bool ends_in_colon(std::string_view field) { return !field.empty() && field.back() == ':'; }

// The fields from `first` on go to these columns, as far as there are any.
void assign(const Fields& fields, size_t first, std::initializer_list<Column> columns, Row& row) {
    for (const Column column : columns) {
        if (first < fields.count) row[column] = fields.at[first++];
    }
}

bool arrange_unfiltered(const Fields& fields, Row& row) {
    row[kOperation] = "read";
    assign(fields, 0, {kGap, kAddress, kOperation}, row);
    return fields.count == 2 || fields.count == 3;
}

// Data comes in whole words, which tells it from DRAMSim's cycle.
bool arrange_untimed(const Fields& fields, Row& row) {
    constexpr size_t kWordDigits = 16;
    assign(fields, 0, {kAddress, kOperation, kData}, row);
    return fields.count < 3 || (fields.count == 3 && row[kData].size() >= kWordDigits);
}

// A fourth field that ends the line is data or a thread. USIMM's PC is longer than a thread.
bool arrange_nvmain(const Fields& fields, Row& row) {
    constexpr size_t kLongestThread = 3;
    if (fields.count < 3 || fields.count > 6) return false;
    const size_t fourth = fields.count == 4 ? fields.at[3].size() : 0;
    if (fourth > kLongestThread && fourth <= kLongestHexNumber) return false;
    assign(fields, 0, {kTime, kOperation, kAddress, fields.count == 4 ? kOther : kData}, row);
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

bool arrange_lackey(const Fields& fields, Row& row) {
    const bool superblock = is_word(fields.at[0], "sb");
    row[kBytes] = superblock ? "1" : "";
    assign(fields, 0, {kOperation, kAddress, kBytes}, row);
    return fields.count == (superblock ? 2 : 3);
}

bool arrange_pin(const Fields& fields, Row& row) {
    assign(fields, 0, {kPc, kOperation, kAddress, kBytes}, row);
    return fields.count >= 3 && fields.count <= 5 && has_hex_prefix(row[kPc]) &&
           ends_in_colon(row[kPc]);
}

// Whatever is not r or w is an instruction's opcode, which may be several words.
bool arrange_dynamorio(const Fields& fields, Row& row) {
    assign(fields, 0, {kAddress, kBytes, kOperation}, row);
    if (fields.count < 3 || row[kOperation].empty() || digit_of(row[kOperation][0]) < 10) {
        return false;
    }
    const bool access = is_word(row[kOperation], "r") || is_word(row[kOperation], "w");
    if (!access) row[kOperation] = "opcode";
    return has_hex_prefix(row[kAddress]) && ends_in_colon(row[kAddress]) &&
           (!access || fields.count == 3);
}

bool arrange_gem5_text(const Fields& fields, Row& row) {
    const size_t first = !fields.at[0].empty() && digit_of(fields.at[0][0]) < 10;  // after an ID
    if (fields.count < first + 4 || fields.count > first + 6) return false;
    if (fields.count == first + 4) {
        assign(fields, first, {kOperation, kAddress, kBytes, kTime}, row);
    } else {
        assign(fields, first, {kOperation, kAddress, kBytes, kOther, kTime}, row);
    }
    return !has_hex_prefix(row[kAddress]) && row[kBytes].size() <= kLongestHexNumber;
}

}  // namespace

const std::vector<TextFormat>& text_formats() {
    using F = TextFormat;
    using R = Request;
    constexpr uint64_t kCache = Spooler::kUsualCacheBytes;
    // clang-format off
    static const std::vector<F::Word> letters = {{"r", R::kRead}, {"w", R::kWrite}};
    static const std::vector<TextFormat> formats = {
        {"ramulator-cpu", "<gap> <read address> [<writeback address>]",
         Pace::kInstructions, 0, 10, {kGap, kAddress, kWriteback}, 2, {}},
        {"ramulator2-simpleo3", "<gap> <read address> [<writeback address>]",
         Pace::kInstructions, 2 << 20, 10, {kGap, kAddress, kWriteback}, 2, {},
         nullptr, F::kNeverDetected},
        {"ramulator-unfiltered", "<gap> <address> [R|W]",
         Pace::kInstructions, kCache, 10, {kGap, kAddress, kOperation}, 3, letters,
         arrange_unfiltered},
        {"ramulator-dram", "<hex address> [R|W [<data>]]",
         Pace::kNone, 0, 16, {kAddress, kOperation}, 1, letters, arrange_untimed},
        {"ramulator2-ls", "LD|ST <address>",
         Pace::kNone, 0, 10, {kOperation, kAddress}, 2, {{"ld", R::kRead}, {"st", R::kWrite}},
         nullptr, F::kOwnWordsOnly},
        {"op-address", "R|W <hex address>",
         Pace::kNone, 0, 16, {kOperation, kAddress}, 2, letters, nullptr, F::kNotByHeader},
        {"dramsim", "<hex address> <operation> <cycle> [<unit>]",
         Pace::kMemoryClock, 0, 16, {kAddress, kOperation, kTime, kUnit}, 3,
         {{"read", R::kRead}, {"write", R::kWrite}, {"ifetch", R::kRead}, {"p_fetch", R::kRead},
          {"p_mem_rd", R::kRead}, {"p_lock_rd", R::kRead}, {"p_mem_wr", R::kWrite},
          {"p_lock_wr", R::kWrite}, {"boff", R::kWrite}}},
        {"hybridsim", "<cycle> 0|1 <address>",
         Pace::kMemoryClock, 0, 10, {kTime, kOperation, kAddress}, 3,
         {{"0", R::kRead}, {"1", R::kWrite}}, nullptr, F::kOwnWordsOnly},
        {"nvmain", "<cycle> R|W <hex address> [<128 hex digits> [<old data>]] [<thread>]",
         Pace::kCpuClock, 0, 16, {kTime, kOperation, kAddress, kData}, 3, letters,
         arrange_nvmain, 0, "nvmv"},
        {"dramsys", "<cycle>: [(<bytes>)] read|write <hex address> [<data>]",
         Pace::kMemoryClock, 0, 16, {kTime, kOperation, kAddress, kBytes, kData}, 3,
         {{"read", R::kRead}, {"write", R::kWrite}}, arrange_dramsys, F::kEitherTimes},
        {"usimm", "<gap> R|W <hex address> [<pc>]",
         Pace::kInstructions, 0, 16, {kGap, kOperation, kAddress, kPc}, 3, letters},
        {"lackey", "I|L|S|M <hex address>,<size>",
         Pace::kInstructions, kCache, 16, {kOperation, kAddress, kBytes}, 3,
         {{"i", R::kFetch}, {"l", R::kRead}, {"s", R::kWrite}, {"m", R::kModify},
          {"sb", R::kNothing}},
         arrange_lackey, F::kOwnWordsOnly | F::kPunctuated, "",
         "; if the program printed this, keep the trace apart with valgrind's --log-file"},
        {"pin", "<pc>: R|W <hex address> [<size> <value>]",
         Pace::kInstructions, kCache, 16, {kPc, kOperation, kAddress, kBytes}, 3, letters,
         arrange_pin, F::kNotByHeader},
        {"dynamorio", "<hex address>: <size>, r|w|<opcode>",
         Pace::kInstructions, kCache, 16, {kAddress, kBytes, kOperation}, 3,
         {{"r", R::kRead}, {"w", R::kWrite}, {"opcode", R::kFetch}},
         arrange_dynamorio, F::kNotByHeader | F::kPunctuated, "format:"},
        {"gem5-text", "[<id>,]r|w,<address>,<size>,[<flags>,]<tick>[,<pc>]",
         Pace::kTicks, 0, 10, {kOperation, kAddress, kBytes, kTime}, 4,
         {{"r", R::kRead}, {"w", R::kWrite}, {"u", R::kUntold}},
         arrange_gem5_text, F::kNotByHeader, "", "; Tandem also reads gem5's binary trace"},
    };
    // clang-format on
    return formats;
}
