#pragma once

// The text of the control files: lines of words, of which the first says what the line is. A word
// has %XX for each byte that is not printable ASCII, and an empty one is a lone %.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof::model {

class LineWriter {
public:
    /// Each of `words` is a text, a number, or a list of texts.
    void add(std::string_view key, const auto&... words) {
        text_ += key;
        (append(words), ...);
        text_ += '\n';
    }

    [[nodiscard]] std::string finish() const { return text_ + "end\n"; }

private:
    void append(std::string_view word);
    void append(const std::vector<std::string>& words);
    void append(double number);
    void append(std::int64_t number);
    void append(std::int32_t number) { append(std::int64_t{number}); }

    std::string text_;
};

/// Gives its words in turn. It throws an Error if there is no more, or the next is of another kind.
class WordLine {
public:
    explicit WordLine(std::string_view text);

    [[nodiscard]] bool is(std::string_view key) const { return words_.front() == key; }

    std::string text();
    double real();
    std::int64_t integer();
    std::int32_t count(); ///< At least 0.
    std::vector<std::string> rest();

private:
    std::vector<std::string> words_;
    std::size_t next_ = 1;
};

/// Nothing unless the text ends as a LineWriter ends it.
std::optional<std::vector<WordLine>> word_lines(std::string_view text);

} // namespace stepprof::model
