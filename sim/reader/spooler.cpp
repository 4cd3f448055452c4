#include "spooler.hpp"

#include <algorithm>
#include <cerrno>

namespace {

constexpr uint64_t kLine = 64;
constexpr uint64_t kPartLines = 4096 / kLine;
constexpr uint64_t kLineMask = UINT64_MAX / kLine;
constexpr uint64_t kMaxFootprintGib = 64;
constexpr uint64_t kMaxLength = 1'000'000'000'000'000'000;
constexpr size_t kBatch = 4096;

__extension__ using Wide = unsigned __int128;

}  // namespace

Spooler::Spooler(const Options& options, std::FILE* spool)
    : options_(options),
      spool_(spool),
      page_lines_(options.number("page_bytes") / kLine),
      skip_(options.number("skip", 0)),
      last_(options.has("limit") ? skip_ + options.number("limit") : kNever),
      most_records_(options.number("records", kNever)),
      cycles_a_second_(options.number("controller.hz")) {}

void Spooler::begin(const std::string& format, Pace pace, uint64_t cache_bytes,
                    uint64_t stated_hz) {
    format_ = format;
    pace_ = pace;
    ticks_a_second_ = pace == Pace::kMemoryClock ? options_.number("memory.hz")
                      : pace == Pace::kCpuClock  ? options_.number("cpu.hz")
                      : pace == Pace::kTicks     ? options_.number("ticks.hz", kPicoseconds)
                                                 : stated_hz;
    cache_bytes_ = options_.number("cache.bytes", cache_bytes);
    if (cache_bytes_ != 0) cache_.emplace(cache_bytes_ / kLine, options_.number("cache.ways"));
}

// Time counts from the first request. One that is out of order is due with the one before it.
void Spooler::at(uint64_t time) {
    if (!counted()) return;
    if (!first_time_) first_time_ = time;
    out_of_order_ += time < latest_time_;
    latest_time_ = std::max(latest_time_, time);
    const Wide cycle = Wide{latest_time_ - *first_time_} * cycles_a_second_ / ticks_a_second_;
    if (cycle - cycle_ > kMaxGap) {
        throw BadTrace("this request comes more than 10^12 cycles after the one before");
    }
    cycle_ = static_cast<uint64_t>(cycle);
}

void Spooler::access(uint64_t address, uint64_t bytes, bool write) {
    if (bytes == 0 || bytes > kMaxRequestBytes) {
        throw BadTrace("a request has 1 to 65,536 bytes, not " + std::to_string(bytes));
    }
    if (counted()) ++(write ? writes_ : reads_);
    const uint64_t lines = (address % kLine + bytes + kLine - 1) / kLine;
    for (uint64_t n = 0; n < lines; ++n) touch((address / kLine + n) & kLineMask, write);
}

void Spooler::miss(uint64_t address, std::optional<uint64_t> writeback) {
    if (counted()) {
        ++reads_;
        writes_ += writeback.has_value();
    }
    if (cache_) {
        touch(address / kLine, false);
        if (writeback) touch(*writeback / kLine, true);
    } else if (counted()) {
        emit(address / kLine, writeback ? std::optional(*writeback / kLine) : std::nullopt);
    }
}

void Spooler::touch(uint64_t line, bool write) {
    if (!cache_) {
        if (counted()) write ? emit(std::nullopt, line) : emit(line, std::nullopt);
        return;
    }
    const Cache::Answer answer = cache_->access(line, write);
    if (answer.hit || !counted()) return;
    if (pace_ == Pace::kInstructions) return emit(line, answer.writeback);
    // Without instructions, a record is one request.
    emit(line, std::nullopt);
    if (answer.writeback) emit(std::nullopt, answer.writeback);
}

uint64_t Spooler::length() const { return std::max(std::min(position_, last_), skip_) - skip_; }

// A record is one instruction, so a second miss of an instruction counts as the next one's.
void Spooler::emit(std::optional<uint64_t> read, std::optional<uint64_t> write) {
    uint64_t gap = 0;
    if (pace_ == Pace::kInstructions) {
        gap = std::max(length(), spooled_ + 1) - spooled_ - 1;
        spooled_ += gap + 1;
    } else if (pace_ == Pace::kNone) {
        ++spooled_;
    } else {
        gap = cycle_ - std::exchange(spooled_, cycle_);
    }
    if (spooled_ > kMaxLength) throw BadTrace("the trace is longer than 10^18 steps");
    unwritten_.push_back({gap, renumber(read), renumber(write)});
    lines_read_ += read.has_value();
    lines_written_ += write.has_value();
    ++records_;
    if (unwritten_.size() == kBatch) flush();
}

uint32_t Spooler::renumber(std::optional<uint64_t> line) {
    if (!line) return SpoolRecord::kNoLine;
    const uint64_t number = *line / page_lines_;
    const auto [entry, added] = index_of_.try_emplace(number, pages_.size());
    if (added) {
        if (pages_.size() * page_lines_ * kLine >= kMaxFootprintGib << 30) {
            throw BadTrace("by here the trace touches more than 64 GiB; set trace.limit");
        }
        pages_.push_back({number, spooled_, 0});
    }
    pages_[entry->second].parts |= uint64_t{1} << (*line % page_lines_ / kPartLines);
    return static_cast<uint32_t>(entry->second * page_lines_ + *line % page_lines_);
}

void Spooler::end() {
    if (records_ == 0) {
        throw BadTrace(skip_ != 0 || last_ != kNever
                           ? "no request reaches memory within trace.skip and trace.limit"
                           : "the trace holds no requests");
    }
    // The instructions after the last miss take time too.
    if (pace_ == Pace::kInstructions && length() > spooled_ && records_ < most_records_) {
        emit(std::nullopt, std::nullopt);
    }
    flush();
}

void Spooler::flush() {
    const size_t count = unwritten_.size();
    if (spool_ && (std::fwrite(unwritten_.data(), sizeof(SpoolRecord), count, spool_) != count ||
                   std::fflush(spool_) != 0)) {
        throw std::runtime_error(std::string("cannot write to TMPDIR: ") + std::strerror(errno));
    }
    unwritten_.clear();
}

std::string Spooler::summary() const {
    const bool timed = has_times(pace_);
    std::string text = "{\"format\": \"" + format_ + "\"";
    const auto add = [&text](const char* key, uint64_t value, bool applies = true) {
        text += std::string(", \"") + key + "\": " + (applies ? std::to_string(value) : "null");
    };
    add("reads", reads_);
    add("writes", writes_);
    add("lines_read", lines_read_);
    add("lines_written", lines_written_);
    add("instructions", length(), pace_ == Pace::kInstructions);
    add("cycles", cycle_, timed);
    add("out_of_order", out_of_order_);
    add("cache_bytes", cache_bytes_);
    add("clock_hz", ticks_a_second_, timed);
    add("first_time", first_time_.value_or(0));
    add("last_cycle", timed ? spooled_ : 0);
    text +=
        std::string(", \"clock_assumed\": ") + (timed && pace_ != Pace::kStated ? "true" : "false");
    return text + "}";
}
