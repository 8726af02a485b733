#pragma once

// The checks that snapshots and traces share. Each throws an Error that names the fault.

#include "dump/model/snapshot.hpp"
#include "utils/base/error.hpp"

namespace stepprof::model {

inline constexpr std::int32_t kMostProcesses = 1 << 30;

inline void require(bool condition, const char* fault) {
    if (!condition) {
        throw Error{fault};
    }
}

void validate_header(const Header& header);
void validate_paths(const std::vector<Path>& paths);

} // namespace stepprof::model
