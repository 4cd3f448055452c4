// The lines of a text trace that hold something, whichever way they end.
#pragma once

#include <optional>

#include "fields.hpp"
#include "input.hpp"

class Lines {
public:
    static constexpr size_t kLongest = 65536;

    explicit Lines(Input& input) : input_(input) {}

    // A copy that reads ahead through what is buffered, and takes nothing.
    Lines preview() const {
        input_.peek(Input::kCapacity);
        Lines copy(*this);
        copy.previewing_ = true;
        return copy;
    }

    // The next line, without its comment. It stays the next one until `pop`.
    std::optional<std::string_view> front() {
        for (;; pass_over()) {
            const std::string_view rest = unread();
            if (rest.empty()) return std::nullopt;
            size_t end = 0;
            while (end < rest.size() && rest[end] != '\n' && rest[end] != '\r') ++end;
            if (end > kLongest) refuse("the line is longer than 65,536 characters");
            if (end + 1 >= rest.size() && !input_.ended()) return std::nullopt;  // of a preview
            length_ = std::min(end + (rest.substr(end, 2) == "\r\n" ? 2 : 1), rest.size());

            const std::string_view line = content_of(rest.substr(0, end));
            if (!is_empty(line)) return line;
            const size_t mark = rest.substr(0, end).find('#');
            if (mark != rest.npos) last_comment_ = rest.substr(mark + 1, end - mark - 1);
        }
    }

    void pop() { pop(length_); }

    // For a line that holds no request. A small archive can hold more of them than anyone can wait
    // for, so they may be a fixed amount, and a page for each line that does hold one.
    void pass_over() {
        constexpr uint64_t kAllowed = 16 << 20, kForEachRequest = 4096;
        passed_bytes_ += length_;
        ++passed_lines_;
        if (passed_bytes_ > kAllowed + kForEachRequest * (number_ - passed_lines_)) {
            refuse("by here over 16 MiB are blank lines and comments, with hardly a request");
        }
        pop();
    }

    // For a caller that finds a line's end by itself.
    std::string_view unread() { return input_.peek(previewing_ ? 0 : kLongest + 3).substr(ahead_); }
    void pop(size_t length) {
        if (previewing_) {
            ahead_ += length;
        } else {
            input_.take(length);
        }
        ++number_;
    }

    // Whether the next line does, with its comment.
    bool begins_with(std::string_view text) const {
        return input_.peek(0).substr(ahead_, text.size()) == text;
    }

    // Of those that have a line to themselves.
    const std::string& last_comment() const { return last_comment_; }
    std::string place() const { return ":" + std::to_string(number_); }
    [[noreturn]] void refuse(const std::string& cause) const { throw BadTrace(cause, place()); }

private:
    // Also a row of empty cells, and the line that names a CSV file's separator.
    static bool is_empty(std::string_view line) {
        if (!line.empty() && digit_of(line[0]) < 10) return false;
        return line.find_first_not_of(" \t,;\"") == line.npos ||
               (line.size() == 5 && is_word(line.substr(0, 4), "sep="));
    }

    Input& input_;
    std::string last_comment_;
    bool previewing_ = false;
    size_t ahead_ = 0;
    size_t length_ = 0;  // of the next line, with its ending
    uint64_t number_ = 1;
    uint64_t passed_lines_ = 0;
    uint64_t passed_bytes_ = 0;
};
