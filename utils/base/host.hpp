#pragma once

#include "utils/base/file.hpp"

// Facts about this machine and its processes.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace stepprof {

/// A variable of the environment. Nothing if it is unset or empty.
std::optional<std::string> variable(const std::string& name);

std::string host_name();
std::string cpu_model();

/// Those that the calling thread may run on.
int usable_cores();

/// Equal in two processes exactly when a pid means the same to both.
std::string pid_space();

/// When a process started, in the kernel's units, which tells it from a later one with the same
/// pid. Nothing if it has ended, even if its parent has not yet waited for it.
std::optional<std::int64_t> process_start(std::int64_t pid);

/// How much of a process's memory is in RAM, shared memory included. It does not call malloc().
std::optional<std::int64_t> resident_bytes(std::int32_t pid) noexcept;

/// The same in two steps. Opening the file takes most of the time, and it can be read many times.
Descriptor open_memory_status(std::int32_t pid) noexcept;
std::optional<std::int64_t> resident_bytes_in(int status) noexcept;

/// The path of one of stepprof's helper files. It is found relative to the program or library
/// that holds this code, `from_here` away, so that an installation can be moved.
std::filesystem::path helper_path(std::string_view from_here, std::string_view name);

} // namespace stepprof
