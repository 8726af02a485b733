#pragma once

// The options that the commands which read signatures share.

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/command.hpp"

namespace stepprof::cli {

/// --work
inline void declare_work(Arguments& arguments, std::optional<std::string>& work) {
    arguments.option("--work", "NAME",
                     "The value that declares work; by default one called flops or work",
                     [&work](const auto& word) { work = word; });
}

inline double parse_tolerance(const std::string& word) {
    const double tolerance = parse_percent(word);
    if (tolerance < 0.001 || tolerance > 100) {
        throw Error{quote(word) + " is not from 0.1% to 10000%"};
    }
    return tolerance;
}

} // namespace stepprof::cli
