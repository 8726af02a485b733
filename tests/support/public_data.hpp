#pragma once

#include "tests/support/catch.hpp"

#include <filesystem>

namespace stepprof::test {

/// Other projects' profiles and series, which are kept beside the repository.
inline constexpr const char* kPublicData = STEPPROF_SOURCE_DIR "/../shared/data";

} // namespace stepprof::test

#define NEED_PUBLIC_DATA()                                                                         \
    if (!std::filesystem::exists(stepprof::test::kPublicData))                                     \
    SKIP_TEST(std::string{"there is no "} + stepprof::test::kPublicData)
