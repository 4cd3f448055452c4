// How one file writes its lines: its format, its header if it has one, and its addresses' radix.
#pragma once

#include "header.hpp"
#include "lines.hpp"

class Dialect {
public:
    Dialect(const TextFormat& format, const std::optional<Header>& header, const Options& options);

    // Takes any header from `lines`, and tells the format from what follows, unless it is given.
    static Dialect of(Lines& lines, const Options& options);

    const TextFormat& format() const { return *format_; }
    bool is_plain() const { return !header_ && radix_ == format_->radix; }

    // Nothing for a header that comes again, as it does where files were joined.
    std::optional<Request> parse(std::string_view line);
    std::string_view last_address() const { return row_[kAddress]; }

private:
    const TextFormat* format_;
    std::optional<Header> header_;
    bool guessed_;
    unsigned radix_;
    Fields fields_;
    Row row_;
};
