#include "analysis/fuzzy/tokens.hpp"

#include "utils/base/text.hpp"

#include <algorithm>

namespace stepprof::fuzzy {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

// <cctype> would follow the application's locale.

bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

bool is_in_word(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           is_digit(byte);
}

bool is_in_number(char byte) {
    return is_in_word(byte) || byte == '.' || byte == '-' || byte == '+';
}

bool is_in_operator(char byte) {
    return std::string_view{"=&|!<>"}.find(byte) != std::string_view::npos;
}

bool is_beyond_ascii(char byte) {
    return static_cast<unsigned char>(byte) >= 0x80;
}

std::size_t length_of_run(std::string_view text, bool (&belongs)(char)) {
    return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), belongs) -
                                    text.begin());
}

} // namespace

Error error_at(Place place, const std::string& cause) {
    return Error{std::to_string(place.line) + ":" + std::to_string(place.column) + ": " + cause};
}

Scanner::Scanner(std::string_view text) : rest_{text} {
    // UTF-16 has a zero in its first character, which may follow a mark of two bytes.
    if (rest_.substr(0, 4).find('\0') != std::string_view::npos) {
        throw error_at(place_, "this is binary or UTF-16; save it as UTF-8 text");
    }
}

Token Scanner::next() {
    skip_blanks_and_comments();
    if (rest_.empty()) {
        return take(Token::Kind::End, 0);
    }
    const char first = rest_.front();
    if (is_in_word(first) && !is_digit(first)) {
        return take(Token::Kind::Word, length_of_run(rest_, is_in_word));
    }
    if (is_in_number(first)) {
        return take(Token::Kind::Number, length_of_run(rest_, is_in_number));
    }
    if (is_beyond_ascii(first)) {
        throw error_at(place_, quote(rest_.substr(0, length_of_run(rest_, is_beyond_ascii))) +
                                   " is not ASCII, so it can stand only in a comment");
    }
    if (first == '#' || rest_.starts_with("/*")) {
        throw error_at(place_, "a comment begins with //");
    }
    return take(Token::Kind::Sign, std::max<std::size_t>(1, length_of_run(rest_, is_in_operator)));
}

void Scanner::skip_blanks_and_comments() {
    for (;;) {
        if (rest_.starts_with('\n') || rest_.starts_with('\r')) {
            rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
            place_ = {place_.line + 1, 1};
        } else if (rest_.starts_with(' ') || rest_.starts_with('\t')) {
            take(Token::Kind::Sign, 1);
        } else if (rest_.starts_with(kNoBreakSpace)) { // Text pasted from a page has them.
            rest_.remove_prefix(kNoBreakSpace.size());
            ++place_.column;
        } else if (rest_.starts_with("//")) {
            take(Token::Kind::Sign, std::min(rest_.find_first_of("\r\n"), rest_.size()));
        } else if (rest_.starts_with(kByteOrderMark)) { // Joined files have one in the middle.
            rest_.remove_prefix(kByteOrderMark.size());
        } else {
            return;
        }
    }
}

Token Scanner::take(Token::Kind kind, std::size_t size) {
    const Token token{kind, rest_.substr(0, size), place_};
    rest_.remove_prefix(size);
    place_.column += size;
    return token;
}

} // namespace stepprof::fuzzy
