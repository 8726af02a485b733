#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sys/types.h>

namespace stepprof {

/// The umask decides who else may read a run.
inline constexpr mode_t kFileMode = 0666;

/// Owns a file descriptor, or none.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) noexcept : number_{number} {}
    Descriptor(Descriptor&& other) noexcept : number_{other.release()} {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    explicit operator bool() const noexcept { return number_ >= 0; }
    [[nodiscard]] int get() const noexcept { return number_; }
    int release() noexcept { return std::exchange(number_, -1); }

private:
    int number_ = -1;
};

/// The same file under a number above 2. An application that has closed one of its standard
/// streams would otherwise print into it.
Descriptor clear_of_standard_streams(Descriptor file) noexcept;

/// The contents of a file, or nothing if it cannot be read or is a pipe or a device.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// The same for a name in a directory that is open.
std::optional<std::string> read_file_in(const Descriptor& directory, const std::string& name);

/// What a directory holds. Throws an Error if it cannot be listed.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& directory);

/// Writes all of `contents`. Returns false, with errno set, if that fails.
bool write_all(int descriptor, std::string_view contents) noexcept;

/// Throws an Error if the file is missing or cannot be written.
void append_to_file(const std::filesystem::path& path, std::string_view contents);

// Both functions below write under a hidden name first, so that no reader sees part of the file.
// They throw an Error if the file cannot be written.

/// Gives `path` these contents, durably, by rename.
void replace_file(const std::filesystem::path& path, std::string_view contents);

/// Creates `path` by link(), which is atomic on NFS too. Returns false if it exists already.
bool claim_file(const std::filesystem::path& path, std::string_view contents,
                mode_t mode = kFileMode);

std::uint64_t random_bits() noexcept;

/// A random name that no other process will choose.
std::string unique_name();

} // namespace stepprof
