#pragma once

#include "utils/base/file.hpp"

#include <filesystem>
#include <fstream>
#include <string>

namespace stepprof::test {

/// A directory that lasts as long as the object.
class Scratch {
public:
    Scratch() { std::filesystem::create_directories(path_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const {
        return path_ / name;
    }

    void write(const std::filesystem::path& name, const std::string& contents = "") const {
        std::filesystem::create_directories((path_ / name).parent_path());
        std::ofstream{path_ / name, std::ios::binary} << contents;
    }

private:
    std::filesystem::path path_ =
        std::filesystem::canonical(std::filesystem::temp_directory_path()) /
        ("stepprof-test-" + unique_name());
};

} // namespace stepprof::test
