#include "dump/model/word_lines.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>

namespace stepprof::model {
namespace {

std::string unescaped_word(std::string_view word) {
    std::string text;
    for (std::size_t at = word == "%" ? 1 : 0; at < word.size(); ++at) {
        auto byte = static_cast<unsigned char>(word[at]);
        if (byte == '%') {
            const std::string_view digits = word.substr(at + 1, 2);
            if (digits.size() < 2 ||
                std::from_chars(digits.begin(), digits.end(), byte, 16).ptr != digits.end()) {
                throw Error{quote(word) + " has a % without two hexadecimal digits"};
            }
            at += 2;
        }
        text += static_cast<char>(byte);
    }
    return text;
}

} // namespace

void LineWriter::append(std::string_view word) {
    text_ += word.empty() ? " %" : " ";
    for (const char letter : word) {
        const auto byte = static_cast<unsigned char>(letter);
        text_ += byte <= ' ' || byte > '~' || byte == '%' ? fmt::format("%{:02X}", byte)
                                                          : std::string{letter};
    }
}

void LineWriter::append(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        append(word);
    }
}

void LineWriter::append(double number) {
    append(fmt::format("{}", number));
}

void LineWriter::append(std::int64_t number) {
    append(std::to_string(number));
}

WordLine::WordLine(std::string_view text) {
    for (const std::string& word : split(text, ' ')) {
        words_.push_back(unescaped_word(word));
    }
}

std::string WordLine::text() {
    if (next_ == words_.size()) {
        throw Error{"the line " + quote(words_.front()) + " is too short"};
    }
    return words_[next_++];
}

double WordLine::real() {
    const std::string word = text();
    if (const auto number = to_real(word)) {
        return *number;
    }
    throw Error{quote(word) + " is not a number"};
}

std::int64_t WordLine::integer() {
    const std::string word = text();
    if (const auto number = to_integer(word)) {
        return *number;
    }
    throw Error{quote(word) + " is not a whole number"};
}

std::int32_t WordLine::count() {
    const std::int64_t number = integer();
    if (number < 0 || number > std::numeric_limits<std::int32_t>::max()) {
        throw Error{fmt::format("{} is out of range", number)};
    }
    return static_cast<std::int32_t>(number);
}

std::vector<std::string> WordLine::rest() {
    std::vector<std::string> words;
    while (next_ < words_.size()) {
        words.push_back(text());
    }
    return words;
}

std::optional<std::vector<WordLine>> word_lines(std::string_view text) {
    if (!text.ends_with("\nend\n")) {
        return std::nullopt;
    }
    std::vector<WordLine> lines;
    for (const std::string& line : split(text, '\n')) {
        lines.emplace_back(line);
    }
    return lines;
}

} // namespace stepprof::model
