#pragma once

// Reads what users type. Nothing here depends on the locale, and every failure is an Error that
// quotes the text and says what was expected.

#include "utils/base/time.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof {

/// It changes only the letters of ASCII.
std::string lower_case(std::string_view text);

/// Without the blanks and line ends round it.
std::string_view trimmed(std::string_view text);

/// The pieces between separators, without the blanks round them.
std::vector<std::string> split(std::string_view text, char separator);

/// A whole decimal number, or nothing if `text` is anything else.
std::optional<std::int64_t> to_integer(std::string_view text);

/// A finite decimal number, as in "-1.5e3" or "+2", or nothing if `text` is anything else.
std::optional<double> to_real(std::string_view text);

/// A whole number of at least 1.
int parse_count(std::string_view text);

/// 1, true, yes or on; 0, false, no or off; in either case.
bool parse_switch(std::string_view text);

/// A number and a unit, as in "250ms" or "1.5 min". A bare number is in seconds.
Nanoseconds parse_duration(std::string_view text);

/// A number of bytes and a unit, as in "64MB" or "1.5 GiB". Both MB and MiB are 2^20.
std::int64_t parse_size(std::string_view text);

/// "5%" or "5", as a fraction of at least 0.
double parse_percent(std::string_view text);

/// The candidate that `word` is probably a misspelling of, if there is one.
std::optional<std::string> nearest_word(std::string_view word,
                                        const std::vector<std::string>& candidates);

/// The end of a message about a name that is not among the `known` ones, which are `kind`.
std::string nearest_name(std::string_view name, const std::set<std::string>& known,
                         const std::string& kind);

} // namespace stepprof
