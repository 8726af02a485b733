#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>

namespace stepprof {
namespace {

struct Unit {
    std::string_view name;
    double size;
    double below; ///< The next unit takes over here.
};

std::string in_best_unit(double amount, std::span<const Unit> units) {
    const Unit* unit = units.data();
    while (unit != &units.back() && std::abs(amount) / unit->size >= unit->below) {
        ++unit;
    }
    const double scaled = amount / unit->size;
    const int decimals = std::abs(scaled) >= 99.95 ? 0 : (std::abs(scaled) >= 9.995 ? 1 : 2);
    return fmt::format("{:.{}f} {}", scaled, unit->size == 1 ? 0 : decimals, unit->name);
}

} // namespace

std::string format_duration(Nanoseconds duration) {
    constexpr std::array<Unit, 6> units{{
        {"ns", 1, 999.5},
        {"µs", 1e3, 999.5},
        {"ms", 1e6, 999.5},
        {"s", 1e9, 999.5},
        {"min", 60e9, 179.5},
        {"h", 3600e9, 0},
    }};
    return duration == 0 ? "0" : in_best_unit(static_cast<double>(duration), units);
}

std::string format_count(std::int64_t count) {
    constexpr std::array<Unit, 3> units{{{"G", 1e9, 999.5}, {"T", 1e12, 999.5}, {"P", 1e15, 0}}};
    if (std::abs(static_cast<double>(count)) >= units.front().size) {
        return in_best_unit(static_cast<double>(count), units);
    }
    return (count < 0 ? "-" : "") + fmt::format("{}", fmt::group_digits(std::abs(count)));
}

std::string format_number(double number) {
    constexpr double largest_count = 1e15;
    const bool whole = std::abs(number) < largest_count && number == std::round(number);
    const bool in_the_thousands = std::abs(number) >= 1e3 && std::abs(number) < 1e9;
    return whole || in_the_thousands ? format_count(std::llround(number))
                                     : fmt::format("{:.4g}", number);
}

std::string format_bytes(std::int64_t bytes) {
    constexpr std::array<Unit, 6> units{{
        {"B", 1, 999.5},
        {"kB", 1e3, 999.5},
        {"MB", 1e6, 999.5},
        {"GB", 1e9, 999.5},
        {"TB", 1e12, 999.5},
        {"PB", 1e15, 0},
    }};
    return in_best_unit(static_cast<double>(bytes), units);
}

std::string format_percent(double fraction) {
    const double percent = std::abs(fraction) < 0.0005 ? 0 : 100 * fraction; // Never -0.0%.
    return fmt::format("{:.{}f}%", percent, std::abs(fraction) >= 0.9995 ? 0 : 1);
}

std::string counted(std::int64_t count, std::string_view noun) {
    const std::string_view plural = noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : plural);
}

} // namespace stepprof
