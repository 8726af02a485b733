#pragma once

// The variables of this process, which has one thread, and so of the commands that it runs.

#include "utils/base/host.hpp"

#include <cstdlib>
#include <string>

namespace stepprof::cli {

inline void set_variable(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1); // NOLINT(concurrency-mt-unsafe)
}

/// Adds to the end of a list that has `separator` between its items.
inline void extend_variable(const std::string& name, char separator, const std::string& item) {
    const auto before = variable(name);
    set_variable(name, before ? *before + separator + item : item);
}

} // namespace stepprof::cli
