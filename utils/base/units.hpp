#pragma once

// Numbers for people to read.

#include "utils/base/time.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace stepprof {

/// Three digits and a unit, as in "12.3 ms".
std::string format_duration(Nanoseconds duration);

/// In full below a billion, as in "12,345", and then with a prefix, as in "1.23 G".
std::string format_count(std::int64_t count);

/// A whole number as a count, and any other to four digits.
std::string format_number(double number);

/// Three digits and a decimal unit, as in "30.1 MB".
std::string format_bytes(std::int64_t bytes);

/// 0 if there is no whole.
constexpr double ratio(std::int64_t part, std::int64_t whole) {
    return whole != 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

/// A fraction as in "12.3%".
std::string format_percent(double fraction);

/// As in "1 rank" and "2 ranks".
std::string counted(std::int64_t count, std::string_view noun);

} // namespace stepprof
