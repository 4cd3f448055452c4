#include "header.hpp"

#include <algorithm>
#include <map>

namespace {

// Without case and punctuation.
std::string name_in(std::string_view field) {
    std::string name;
    for (const char c : field) {
        const char lower = lowered(c);
        if ((lower >= 'a' && lower <= 'z') || digit_of(c) < 10 || (c & 0x80)) name += lower;
    }
    if (name.size() >= 4 && name.substr(name.size() - 4) == "addr") name += "ess";
    return name;
}

// Of a time that is not in cycles, such as `Time (ns)`.
std::string_view unit_in(std::string_view field) {
    const std::string name = name_in(field);
    if (name == "tick" || name == "ticks") return kTickUnit;
    for (const std::string_view unit : {"ps", "ns", "us"}) {
        for (const std::string stem : {"", "time", "timestamp", "tick"}) {
            if (name == stem + std::string(unit)) return unit;
        }
    }
    return {};
}

// The names that each column goes by.
std::optional<Column> column_named(std::string_view field) {
    static const std::map<Column, std::string> names = {
        {kGap, " gap bubble bubbles bubblecount instructions insts numcpuinst nonmem nonmemops "},
        {kTime, " cycle cycles time timestamp clock clk "},
        {kOperation, " op operation type rw readwrite cmd command kind access accesstype "},
        {kAddress, " address read load hex hexaddress readaddress loadaddress rdaddress "},
        {kWriteback, " writeback wb writebackaddress wbaddress writeaddress storeaddress "},
        {kBytes, " size bytes length len "},
        {kPc, " pc ip "},
        {kData, " data "},
        {kOther, "  index id unnamed0 olddata thread threadid tid note notes comment remarks "},
    };
    if (!unit_in(field).empty()) return kTime;
    const std::string name = name_in(field);
    for (const auto& [column, known] : names) {
        if (known.find(" " + name + " ") != std::string::npos) return column;
    }
    return std::nullopt;
}

bool is_informative(Column column) { return column == kPc || column >= kData; }

}  // namespace

std::optional<Header> Header::parse(std::string_view line, bool commented) {
    Header header;
    header.commented_ = commented;
    header.text_ = trimmed(line);
    header.separator_ = separator_of(line);
    if (header.separator_ == kBlanks && line.find('\t') != line.npos &&
        line.find("\t\t") == line.npos) {
        header.separator_ = '\t';
    }
    Fields fields;
    split(line, header.separator_, fields);
    const auto begin = fields.at.begin(), end = begin + static_cast<long>(fields.count);
    const auto is_number = [](std::string_view f) { return !f.empty() && digit_of(f[0]) < 10; };
    const auto is_address = [](std::string_view f) { return column_named(f) == kAddress; };
    if (std::any_of(begin, end, is_number) || std::none_of(begin, end, is_address)) {
        return std::nullopt;
    }

    for (auto field = begin; field != end; ++field) {
        const std::optional<Column> column = column_named(*field);
        if (!column) {
            throw BadTrace("the header's column " + quoted(*field) + " is unknown; use gap, " +
                           "cycle, op, address, writeback, size, pc, data, thread or note");
        }
        if (*column != kOther && header.has(*column)) {
            throw BadTrace("the header's column " + quoted(*field) + " means the same as another");
        }
        if (*column == kTime) header.unit_ = unit_in(*field);
        header.columns_.push_back(*column);
    }
    return header;
}

bool Header::has(Column column) const {
    return std::find(columns_.begin(), columns_.end(), column) != columns_.end();
}

// A size can be honoured wherever requests are single accesses.
bool Header::fits(const TextFormat& format) const {
    const auto required = format.columns.begin() + static_cast<long>(format.required);
    const auto understood = [&](Column c) {
        return format.has(c) || is_informative(c) || (c == kBytes && !format.has(kWriteback));
    };
    return std::all_of(format.columns.begin(), required, [this](Column c) { return has(c); }) &&
           std::all_of(columns_.begin(), columns_.end(), understood);
}

bool Header::in_order_of(const TextFormat& format) const {
    std::vector<Column> own;
    for (const Column column : columns_) {
        if (column != kOther && (column != kBytes || format.columns[0] == kOperation)) {
            own.push_back(column);
        }
    }
    return own.size() <= format.columns.size() &&
           std::equal(own.begin(), own.end(), format.columns.begin());
}

void Header::by_name(const Fields& fields, Row& row) const {
    if (fields.count > columns_.size()) {
        throw BadTrace("the line has " + std::to_string(fields.count) + " fields, and the header " +
                       std::to_string(columns_.size()));
    }
    for (size_t n = 0; n < fields.count; ++n) row[columns_[n]] = fields.at[n];
    row[kUnit] = unit_;
}
