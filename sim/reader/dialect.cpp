// Every format tries the start of the file. Where that leaves a doubt, the user is asked.
#include "dialect.hpp"

#include <algorithm>
#include <tuple>

#include "evidence.hpp"

namespace {

constexpr uint64_t kLinesTried = 200;  // and more while several formats fit them all
constexpr uint64_t kLongestHexGap = 0xffff;

struct Candidate {
    Dialect dialect;
    bool in_order = true;
    uint64_t fitted = 0;
    bool unusual = false;
    std::optional<BadTrace> first_error = std::nullopt;
    Evidence evidence = {};
    const char* doubt = nullptr;  // about its gaps and addresses
    bool odd_times = false;

    auto merit() const { return std::make_tuple(fitted, !doubt && !odd_times, in_order, !unusual); }

    void attempt(std::string_view line, const Lines& lines) {
        try {
            const std::optional<Request> request = dialect.parse(line);
            if (!request) return;
            ++fitted;
            unusual |= request->unusual;
            evidence.add(*request, line, dialect.last_address());
        } catch (const BadTrace& error) {
            if (!first_error) first_error.emplace(error.what(), lines.place());
        }
    }
};

// Files that are often taken for traces are refused by their names.
void refuse_lookalike(const Lines& lines, std::string_view line) {
    if (lines.begins_with("version https://git-lfs")) {
        lines.refuse(
            "this is a Git LFS pointer, not the trace itself; fetch that with `git lfs pull`");
    }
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

// A table whose columns have no names is often saved with 0, 1, 2 in their place.
bool numbers_its_columns(std::string_view line) {
    Fields fields;
    split(line, separator_of(line), fields);
    for (size_t n = 0; n < fields.count; ++n) {
        if (fields.at[n] != std::to_string(n)) return false;
    }
    return fields.count > 1 && separator_of(line) != kBlanks;
}

std::optional<Header> take_header(Lines& lines, std::string_view line) {
    try {
        if (numbers_its_columns(line)) {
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
        const bool detectable = !format.is(TextFormat::kNeverDetected) &&
                                !(header && format.is(TextFormat::kNotByHeader));
        if ((wanted.empty() ? detectable : wanted == format.name) &&
            (!header || header->fits(format))) {
            candidates.push_back(
                {Dialect(format, header, options), !header || header->in_order_of(format)});
        }
    }
    try_all(candidates, lines.preview());
    // Whoever names the format or the columns has said what the numbers are.
    if (!wanted.empty() || header) return candidates;
    for (Candidate& each : candidates) {
        if (each.dialect.format().has(kGap)) each.doubt = each.evidence.against_gaps();
        each.odd_times = !options.has("times") && each.evidence.times_look_like_gaps();
    }
    return candidates;
}

bool mean_the_same(const TextFormat& a, const TextFormat& b) {
    return a.pace == b.pace && a.cache_bytes == b.cache_bytes && a.radix == b.radix;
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
    for (const TextFormat& each : text_formats()) {
        if (line && each.is_signed_by(*line) && (wanted.empty() || wanted == each.name)) {
            wanted = each.name;
            lines.pop();
            line = lines.front();
        }
    }
    const std::string header_place = lines.place();
    const std::optional<Header> header = line ? take_header(lines, *line) : std::nullopt;
    line = lines.front();
    if (!line) throw BadTrace("the trace holds no requests");
    if (!header) refuse_lookalike(lines, *line);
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
    const bool radix_in_doubt = best.dialect.radix_ == 16 && !options.has("radix") &&
                                best.evidence.addresses_look_decimal();
    // A line that does not fit says more than a doubt.
    if (best.first_error && (best.doubt || radix_in_doubt)) throw *best.first_error;
    if (best.doubt) {
        throw BadTrace("this would be " + name + ", but " + best.doubt +
                       "; name the columns in a header, or give --format");
    }
    if (radix_in_doubt) {
        throw BadTrace("this looks like " + name +
                       ", but its addresses have no 0x and no letter; " +
                       "give --set trace.radix=10 if they are decimal, or 16 if not");
    }
    return best.dialect;
}

std::optional<Request> Dialect::parse(std::string_view line) {
    if (header_ && header_->repeated_by(line)) return std::nullopt;
    if (format_->is_signed_by(line)) return std::nullopt;
    split(line, header_ ? header_->separator(line) : separator_of(line), fields_);
    row_ = {};
    if (header_) {
        header_->by_name(fields_, row_);
    } else {
        if (format_->is(TextFormat::kPunctuated)) split_further(fields_);
        format_->by_position(line, fields_, row_);
    }
    const Request request = format_->interpret(row_, radix_);
    if (guessed_ && has_hex_prefix(row_[kGap]) &&
        (request.gap > kLongestHexGap || !has_hex_prefix(row_[kAddress]))) {
        throw BadTrace("the gap " + quoted(row_[kGap]) + " looks like an address; give --format");
    }
    return request;
}
