#include "dialect.hpp"
#include "readers.hpp"
#include "trend.hpp"

namespace {

constexpr uint64_t kTimesTried = 10'000;

class TextReader {
public:
    TextReader(Input& input, const Options& options, Spooler& spooler)
        : lines_(input),
          dialect_(Dialect::of(lines_, options)),
          format_(dialect_.format()),
          spooler_(spooler),
          relative_(options.has("times") && options.text("times") == "relative"),
          in_doubt_(!options.has("times")) {}

    void run() {
        try {
            const bool shortcut = format_.name == std::string("lackey") && dialect_.is_plain();
            while (!spooler_.full()) {
                if (shortcut && take_usual_lackey_line()) continue;
                const std::optional<std::string_view> line = lines_.front();
                if (!line) break;
                if (const std::optional<Request> request = parse(*line)) {
                    take(*request);
                    lines_.pop();
                } else {
                    lines_.pass_over();
                }
            }
        } catch (const BadTrace& error) {
            lines_.refuse(error.what());
        }
        settle_doubt();
    }

private:
    std::optional<Request> parse(std::string_view line) {
        try {
            const std::optional<Request> request = dialect_.parse(line);
            if (request && request->kind == Request::kUntold) {
                throw BadTrace("the line does not say whether it reads or writes");
            }
            return request && request->kind == Request::kNothing ? std::nullopt : request;
        } catch (const BadTrace& error) {
            throw BadTrace(error.what() + std::string(format_.advice));
        }
    }

    void take(const Request& request) {
        if (pace_ != request.pace) {
            if (pace_) throw BadTrace("some times have a unit, and some have none");
            pace_ = request.pace;
            spooler_.begin(format_.name, request.pace, format_.cache_bytes);
        }
        // Where instructions have lines of their own, the accesses belong to the last of them.
        seen_fetch_ |= request.kind == Request::kFetch;
        if (request.kind == Request::kFetch || !seen_fetch_) spooler_.advance(request.gap + 1);
        if (has_times(request.pace)) spooler_.at(absolute(request.time));
        if (format_.words.empty()) {
            spooler_.miss(request.address, request.writeback);
        } else if (request.kind != Request::kFetch) {
            spooler_.access(request.address, request.bytes, request.kind == Request::kWrite);
            if (request.kind == Request::kModify)
                spooler_.access(request.address, request.bytes, true);
        }
    }

    // A format whose times are absolute by its own description gets the benefit of a short doubt.
    void settle_doubt() {
        const bool either = format_.is(TextFormat::kEitherTimes);
        const bool enough = either || times_.count() >= Trend::kEvidence;
        if (std::exchange(in_doubt_, false) && enough && times_.is_like_gaps()) {
            throw BadTrace(std::string("the cycles may be absolute or relative; ") +
                           (either ? "name the file .stl or .rstl, or " : "") +
                           "give --set trace.times=absolute or relative");
        }
    }

    uint64_t absolute(uint64_t time) {
        times_.add(time);
        if (times_.count() == kTimesTried) settle_doubt();
        if (relative_ && __builtin_add_overflow(time, time_, &time)) {
            throw BadTrace("the cycles add up to more than 64 bits");
        }
        return time_ = time;
    }

    // Lackey writes a line for every instruction, so its exact layout is worth a shortcut.
    bool take_usual_lackey_line() {
        constexpr size_t kLongest = 24;
        const std::string_view text = lines_.unread();
        if (text.size() < kLongest || text[2] != ' ') return false;
        Request request;
        request.pace = format_.pace;
        if (text[0] == 'I' && text[1] == ' ') {
            request.kind = Request::kFetch;
        } else if (text[0] == ' ' && (text[1] == 'L' || text[1] == 'S')) {
            request.kind = text[1] == 'L' ? Request::kRead : Request::kWrite;
        } else {
            return false;
        }
        size_t n = 3;
        for (; n < 19 && digit_of(text[n]) < 16; ++n) {
            request.address = request.address << 4 | digit_of(text[n]);
        }
        if (n == 3 || text[n] != ',' || digit_of(text[n + 1]) >= 10) return false;
        request.bytes = digit_of(text[++n]);
        if (digit_of(text[++n]) < 10) request.bytes = 10 * request.bytes + digit_of(text[n++]);
        if (text[n] != '\n') return false;
        take(request);
        lines_.pop(n + 1);
        return true;
    }

    Lines lines_;
    Dialect dialect_;
    const TextFormat& format_;
    Spooler& spooler_;
    bool relative_;
    bool in_doubt_;
    bool seen_fetch_ = false;
    uint64_t time_ = 0;
    Trend times_;
    std::optional<Pace> pace_;  // once the first request has come
};

}  // namespace

void read_text(Input& input, const Options& options, Spooler& spooler) {
    TextReader(input, options, spooler).run();
}
