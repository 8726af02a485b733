#pragma once

// The words, numbers and signs of a rule base.

#include "utils/base/error.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace stepprof::fuzzy {

/// Counted from 1. A tab is one column.
struct Place {
    std::size_t line = 1;
    std::size_t column = 1;
};

/// Its message begins with "LINE:COLUMN: ".
[[nodiscard]] Error error_at(Place place, const std::string& cause);

struct Token {
    enum class Kind {
        Word,
        Number, ///< Whatever starts like one, so that "10ms" is refused as a whole.
        Sign,
        End,
    };

    Kind kind = Kind::End;
    std::string_view text;
    Place place;
};

/// The tokens point into the text.
class Scanner {
public:
    explicit Scanner(std::string_view text);

    /// Throws an Error at a character that no token has.
    Token next();

private:
    void skip_blanks_and_comments();
    Token take(Token::Kind kind, std::size_t size);

    std::string_view rest_;
    Place place_;
};

} // namespace stepprof::fuzzy
