// Every format tries the start of the file. Where that leaves a doubt, the user is asked.
#include "dialect.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace {

constexpr uint64_t kLinesTried = 200;  // and more while several formats fit them all
constexpr size_t kDecimalEvidence = 16;
constexpr uint64_t kLongestHexGap = 0xffff;

struct Candidate {
    Dialect dialect;
    bool in_order = true;
    uint64_t fitted = 0;
    bool foreign_words = false;
    std::optional<BadTrace> first_error = std::nullopt;
    bool seen_hex = false;
    std::set<uint64_t> addresses = {};

    auto merit() const { return std::make_tuple(fitted, in_order, !foreign_words); }

    void attempt(std::string_view line, const Lines& lines) {
        try {
            const std::optional<Request> request = dialect.parse(line);
            if (!request) return;
            ++fitted;
            foreign_words |= request->foreign_word;
            seen_hex |= dialect.last_address().find_first_not_of("0123456789") != line.npos;
            if (addresses.size() < kDecimalEvidence) addresses.insert(request->address);
        } catch (const BadTrace& error) {
            if (!first_error) first_error.emplace(error.what(), lines.place());
        }
    }
};

bool is_nvmain_header(std::string_view line) {
    if (line.empty() || digit_of(line[0]) < 10) return false;
    const std::string_view word = trimmed(line.substr(0, line.find_first_of(",;")));
    return is_word(word, "nvmv0") || is_word(word, "nvmv1");
}

void refuse_coordinates(std::string_view line, const Lines& lines) {
    line = trimmed(line);
    if (line.size() > 2 && std::strchr("RWrw", line[0]) && is_blank(line[1]) &&
        line.find(',') != line.npos && line.find_first_not_of("0123456789,- \t", 1) == line.npos) {
        lines.refuse(
            "this is a Ramulator 2 read-write trace, which holds DRAM coordinates and no "
            "addresses; Tandem reads Ramulator 2's load-store and instruction traces");
    }
}

bool is_flawless(const Candidate& candidate) { return !candidate.first_error; }

void try_all(std::vector<Candidate>& candidates, Lines lines) {
    for (uint64_t tried = 0;; ++tried, lines.pop()) {
        const bool enough = tried >= kLinesTried;
        if (enough && std::count_if(candidates.begin(), candidates.end(), is_flawless) < 2) return;
        std::optional<std::string_view> line;
        try {
            line = lines.front();
        } catch (const BadTrace&) {
            return;  // it is reported in its turn
        }
        if (!line) return;
        for (Candidate& each : candidates) {
            if (!enough || is_flawless(each)) each.attempt(*line, lines);
        }
    }
}

std::optional<Header> take_header(Lines& lines, std::string_view line) {
    try {
        if (trimmed(line) == "0,1,2" || trimmed(line) == "0,1") {
            throw BadTrace("this looks like the numbers of columns; remove it, or name them");
        }
        std::optional<Header> header = Header::parse(line, false);
        if (header) lines.pop();
        return header;
    } catch (const BadTrace& error) {
        lines.refuse(error.what());
    }
}

// What stands in a comment may be anything, so its faults only mean that it is no header.
std::optional<Header> header_in(std::string_view comment) {
    try {
        return Header::parse(comment, true);
    } catch (const BadTrace&) {
        return std::nullopt;
    }
}

std::vector<Candidate> candidates_for(const std::optional<Header>& header,
                                      const std::string& wanted, const Options& options,
                                      const Lines& lines) {
    std::vector<Candidate> candidates;
    for (const TextFormat& format : text_formats()) {
        if ((wanted.empty() || wanted == format.name) && (!header || header->fits(format))) {
            candidates.push_back(
                {Dialect(format, header, options), !header || header->in_order_of(format)});
        }
    }
    try_all(candidates, lines.preview());
    return candidates;
}

bool mean_the_same(const TextFormat& a, const TextFormat& b) {
    return a.pace == b.pace && a.unfiltered == b.unfiltered && a.radix == b.radix;
}

// Spelling settles a doubt only where the columns are in the format's own order.
const Candidate& best_of(const std::vector<Candidate>& candidates) {
    const Candidate& best = *std::max_element(
        candidates.begin(), candidates.end(),
        [](const Candidate& a, const Candidate& b) { return a.merit() < b.merit(); });
    std::string rivals;
    for (const Candidate& each : candidates) {
        const bool level =
            best.in_order ? each.merit() == best.merit() : each.fitted == best.fitted;
        if (!level || mean_the_same(each.dialect.format(), best.dialect.format())) continue;
        rivals += std::string(" or ") + each.dialect.format().name;
    }
    if (rivals.empty() || best.fitted == 0) return best;
    if (best.first_error) throw *best.first_error;
    throw BadTrace(std::string("this could be ") + best.dialect.format().name + rivals +
                   "; give --format");
}

}  // namespace

Dialect::Dialect(const TextFormat& format, const std::optional<Header>& header,
                 const Options& options)
    : format_(&format),
      header_(header),
      guessed_(!options.has("format")),
      radix_(static_cast<unsigned>(options.number("radix", format.radix))) {}

Dialect Dialect::of(Lines& lines, const Options& options) {
    std::string wanted = options.has("format") ? options.text("format") : "";
    std::optional<std::string_view> line = lines.front();
    if (line && is_nvmain_header(*line) && (wanted.empty() || wanted == "nvmain")) {
        wanted = "nvmain";
        lines.pop();
        line = lines.front();
    }
    const std::string header_place = lines.place();
    const std::optional<Header> header = line ? take_header(lines, *line) : std::nullopt;
    line = lines.front();
    if (!line) throw BadTrace("the trace holds no requests");
    if (!header) refuse_coordinates(*line, lines);
    const std::string first = quoted(trimmed(*line));

    std::vector<Candidate> candidates;
    if (const auto commented = header ? std::nullopt : header_in(lines.last_comment())) {
        candidates = candidates_for(commented, wanted, options, lines);
    }
    if (std::none_of(candidates.begin(), candidates.end(), is_flawless)) {
        candidates = candidates_for(header, wanted, options, lines);
    }
    if (candidates.empty()) {
        throw BadTrace("these are not the columns of " + (wanted.empty() ? "any format" : wanted),
                       header_place);
    }
    const Candidate& best = best_of(candidates);
    const std::string name = best.dialect.format().name;
    if (best.fitted == 0 && !header && wanted.empty()) {
        lines.refuse(first + " is a line of no known format; with --format, Tandem says why not");
    }
    if (best.dialect.radix_ == 16 && !options.has("radix") && !best.seen_hex &&
        best.addresses.size() == kDecimalEvidence) {
        throw BadTrace("this looks like " + name +
                       ", but its addresses have no 0x and no letter; " +
                       "give --set trace.radix=10 if they are decimal, or 16 if not");
    }
    return best.dialect;
}

std::optional<Request> Dialect::parse(std::string_view line) {
    if (header_ && header_->repeated_by(line)) return std::nullopt;
    if (format_->pace == Pace::kCpuClock && is_nvmain_header(line)) return std::nullopt;
    split(line, header_ ? header_->separator(line) : separator_of(line), fields_);
    row_ = {};
    if (header_) {
        header_->by_name(fields_, row_);
    } else {
        format_->by_position(line, fields_, row_);
    }
    const Request request = format_->interpret(row_, radix_);
    if (guessed_ && has_hex_prefix(row_[kGap]) &&
        (request.gap > kLongestHexGap || !has_hex_prefix(row_[kAddress]))) {
        throw BadTrace("the gap " + quoted(row_[kGap]) + " looks like an address; give --format");
    }
    return request;
}
