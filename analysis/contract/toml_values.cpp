#include "analysis/contract/toml_values.hpp"

#include "utils/base/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace stepprof::contract {

std::string toml_text(std::string_view text) {
    // JSON's strings are TOML's too, once DEL is escaped.
    using nlohmann::json;
    return printable_json(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string toml_number(double number) {
    std::string text = fmt::format("{:.5g}", number);
    for (const std::string_view padding : {"e+0", "e+"}) {
        if (const std::size_t at = text.find(padding); at != std::string::npos) {
            text.replace(at, padding.size(), "e");
        }
    }
    return text;
}

std::string toml_duration(double nanoseconds) {
    std::size_t unit = 0;
    for (; unit < 3 && nanoseconds >= 1000; ++unit) {
        nanoseconds /= 1000;
    }
    return fmt::format("\"{:.4g} {}\"", nanoseconds, std::array{"ns", "us", "ms", "s"}.at(unit));
}

std::string toml_percent(double fraction) {
    return fmt::format("\"{:g}%\"", std::round(1000 * fraction) / 10);
}

} // namespace stepprof::contract
