#include "dialect.hpp"
#include "readers.hpp"

namespace {

constexpr uint64_t kTimesTried = 10'000;

// Only its name says whether a DRAMSys trace's cycles are relative.
std::string times_of(const TextFormat& format, const Options& options) {
    if (format.name != std::string("dramsys")) return "absolute";
    if (options.has("times")) return options.text("times");
    return options.has("times.by_name") ? options.text("times.by_name") : "";
}

class TextReader {
public:
    TextReader(Input& input, const Options& options, Spooler& spooler)
        : lines_(input),
          dialect_(Dialect::of(lines_, options)),
          format_(dialect_.format()),
          spooler_(spooler),
          lackey_(format_.name == std::string("lackey")),
          relative_(times_of(format_, options) == "relative"),
          in_doubt_(times_of(format_, options).empty()) {
        spooler.begin(format_.name, format_.pace, format_.unfiltered);
    }

    void run() {
        try {
            const bool shortcut = lackey_ && dialect_.is_plain();
            while (!spooler_.full()) {
                if (shortcut && take_usual_lackey_line()) continue;
                const std::optional<std::string_view> line = lines_.front();
                if (!line) break;
                if (const auto request = dialect_.parse(*line)) take(*request);
                lines_.pop();
            }
        } catch (const BadTrace& error) {
            lines_.refuse(error.what());
        }
        settle_doubt();
    }

private:
    void take(const Request& request) {
        if (lackey_) {
            // Some traces have had their instructions taken out.
            seen_fetch_ |= request.kind == Request::kFetch;
            if (request.kind == Request::kFetch || !seen_fetch_) spooler_.advance();
        } else {
            spooler_.advance(request.gap + 1);
        }
        if (format_.pace == Pace::kMemoryClock || format_.pace == Pace::kCpuClock) {
            spooler_.at(absolute(request.time));
        }
        if (format_.words.empty()) {
            spooler_.miss(request.address, request.writeback);
        } else if (request.kind != Request::kFetch) {
            spooler_.access(request.address, request.bytes, request.kind == Request::kWrite);
            if (request.kind == Request::kModify)
                spooler_.access(request.address, request.bytes, true);
        }
    }

    // Absolute cycles mostly rise. Relative ones often fall, or are the same but for the first.
    void settle_doubt() {
        const bool constant = rises_ + falls_ <= (timed_ > 3) && timed_ > 1 && time_ != 0;
        if (std::exchange(in_doubt_, false) && (constant || 4 * falls_ > rises_)) {
            throw BadTrace(
                "the cycles may be absolute or relative; name the file .stl or .rstl, "
                "or give --set trace.times=absolute or relative");
        }
    }

    uint64_t absolute(uint64_t time) {
        rises_ += timed_ != 0 && time > time_;
        falls_ += time < time_;
        if (++timed_ == kTimesTried) settle_doubt();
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
    bool lackey_;
    bool relative_;
    bool in_doubt_;
    bool seen_fetch_ = false;
    uint64_t time_ = 0;
    uint64_t timed_ = 0;
    uint64_t rises_ = 0;
    uint64_t falls_ = 0;
};

}  // namespace

void read_text(Input& input, const Options& options, Spooler& spooler) {
    TextReader(input, options, spooler).run();
}
