#include "utils/base/parse.hpp"

#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace stepprof {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

/// A number, and the unit after it in lower case. The number is NaN if there is none.
std::pair<double, std::string> number_and_unit(std::string_view text) {
    text = trimmed(text);
    const char* end = text.data() + text.size();
    double number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return {error == std::errc{} ? number : std::numeric_limits<double>::quiet_NaN(),
            lower_case(trimmed({stop, end}))};
}

} // namespace

std::string lower_case(std::string_view text) {
    std::string result{text};
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return result;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> pieces;
    for (;;) {
        const auto end = text.find(separator);
        pieces.emplace_back(trimmed(text.substr(0, end)));
        if (end == std::string_view::npos) {
            return pieces;
        }
        text.remove_prefix(end + 1);
    }
}

std::optional<std::int64_t> to_integer(std::string_view text) {
    text = trimmed(text);
    std::int64_t value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || stop != end) {
        return std::nullopt;
    }
    return value;
}

std::optional<double> to_real(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || stop != end || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

int parse_count(std::string_view text) {
    const auto value = to_integer(text);
    if (!value || *value < 1 || *value > std::numeric_limits<int>::max()) {
        throw Error{quote(text) + " is not a whole number of at least 1"};
    }
    return static_cast<int>(*value);
}

bool parse_switch(std::string_view text) {
    const std::string word = lower_case(trimmed(text));
    if (word == "1" || word == "true" || word == "yes" || word == "on") {
        return true;
    }
    if (word == "0" || word == "false" || word == "no" || word == "off") {
        return false;
    }
    throw Error{quote(text) + " is neither 1 nor 0"};
}

Nanoseconds parse_duration(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, Nanoseconds>, 8> units{{
        {"ns", 1},
        {"us", kMicrosecond},
        {"ms", kMillisecond},
        {"s", kSecond},
        {"", kSecond},
        {"m", kMinute},
        {"min", kMinute},
        {"h", kHour},
    }};
    constexpr double longest = 1e18;

    const auto [number, typed] = number_and_unit(text);
    for (const auto& [unit, length] : units) {
        const double duration = number * static_cast<double>(length);
        if (typed == unit && duration >= 0 && duration < longest) {
            return std::llround(duration);
        }
    }
    throw Error{quote(text) + " is not a duration such as 500ms, 5s or 2min"};
}

std::int64_t parse_size(std::string_view text) {
    constexpr double largest = 1e16;
    auto [size, unit] = number_and_unit(text);
    for (const std::string prefix : {"k", "m", "g", "t"}) {
        size *= 1024;
        if (size >= 0 && size < largest &&
            (unit == prefix || unit == prefix + "b" || unit == prefix + "ib")) {
            return std::llround(size);
        }
    }
    throw Error{quote(text) + " is not a size such as 512kB, 64MB or 2GB"};
}

double parse_percent(std::string_view text) {
    const auto [number, unit] = number_and_unit(text);
    if (!(unit.empty() || unit == "%") || !std::isfinite(number) || number < 0) {
        throw Error{quote(text) + " is not a percentage such as 5%"};
    }
    if (unit.empty() && number > 0 && number < 1) {
        throw Error{quote(text) + " could be a fraction or a percentage; write it with a %"};
    }
    return number / 100;
}

std::optional<std::string> nearest_word(std::string_view word,
                                        const std::vector<std::string>& candidates) {
    constexpr std::size_t most_typos = 2;
    std::optional<std::string> nearest;
    std::size_t least = most_typos + 1;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = edit_distance(lower_case(word), lower_case(candidate));
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string nearest_name(std::string_view name, const std::set<std::string>& known,
                         const std::string& kind) {
    const std::vector<std::string> names{known.begin(), known.end()};
    if (const auto nearest = nearest_word(name, names)) {
        return "did you mean " + quote(*nearest) + "?";
    }
    return names.empty() ? "it has no " + kind
                         : "its " + kind + " are " + elided(printable(joined(names, ", ")), 200);
}

} // namespace stepprof
