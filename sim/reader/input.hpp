// A trace's bytes, through one buffer of a fixed size.
#pragma once

#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// A fault of the trace. Whoever knows the place adds it: ":LINE" or ": record N".
struct BadTrace : std::runtime_error {
    explicit BadTrace(const std::string& cause, const std::string& at = "")
        : std::runtime_error(cause), place(at) {}
    std::string place;
};

class Input {
public:
    static constexpr size_t kCapacity = 1 << 20;  // also how much a format is told from

    explicit Input(std::FILE* file) : file_(file), buffer_(kCapacity) {}

    // What has not been taken yet: at least `wanted` bytes, unless the trace ends before.
    std::string_view peek(size_t wanted) {
        if (end_ - begin_ < wanted && !ended_) refill();
        return {buffer_.data() + begin_, end_ - begin_};
    }

    void take(size_t bytes) { begin_ += bytes; }
    bool ended() const { return ended_; }

private:
    void refill() {
        std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
        end_ -= begin_;
        begin_ = 0;
        end_ += std::fread(buffer_.data() + end_, 1, kCapacity - end_, file_);
        if (std::ferror(file_)) throw std::runtime_error("cannot read the trace");
        ended_ = end_ < kCapacity;
    }

    std::FILE* file_;
    std::vector<char> buffer_;
    size_t begin_ = 0;
    size_t end_ = 0;
    bool ended_ = false;
};
