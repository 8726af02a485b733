#pragma once

#include "tests/support/catch.hpp"
#include "utils/base/file.hpp"

namespace stepprof::test {

/// With UPDATE_GOLDEN set, rewrites the file instead; the change is then there to be reviewed.
inline void check_golden(const char* name, const std::string& text) {
    const auto file =
        std::filesystem::path{STEPPROF_SOURCE_DIR} / "tests/unit/analysis/golden" / name;
    if (std::getenv("UPDATE_GOLDEN") != nullptr) { // NOLINT(concurrency-mt-unsafe)
        replace_file(file, text);
    }
    CHECK(text == read_file(file).value_or(""));
}

} // namespace stepprof::test
