#pragma once

#include "analysis/render/table.hpp"

#include <string>
#include <vector>

namespace stepprof::render {

/// The counters that work on this machine.
struct CounterList {
    struct Counter {
        std::string kind;
        std::string name;
        std::string description;
    };

    std::vector<Counter> counters;
    std::vector<std::string> warnings; ///< Why others do not.
};

std::string counters_table(const CounterList& list, const Terminal& terminal);

} // namespace stepprof::render
