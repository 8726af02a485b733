#include "utils/base/host.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace stepprof {
namespace {

namespace fs = std::filesystem;

/// The file that this code is mapped from. Unlike dladdr(), the kernel gives an absolute path
/// with links resolved, whatever the working directory has become.
fs::path this_module() {
    const auto here = reinterpret_cast<std::uintptr_t>(&this_module);
    for (const std::string& line : split(read_file("/proc/thread-self/maps").value_or(""), '\n')) {
        const char* end = line.data() + line.size();
        std::uintptr_t low = 0;
        std::uintptr_t high = 0;
        const char* dash = std::from_chars(line.data(), end, low, 16).ptr;
        if (dash != end) {
            std::from_chars(dash + 1, end, high, 16);
        }
        if (const auto path = line.find('/'); low <= here && here < high && path < line.size()) {
            return line.substr(path);
        }
    }
    throw Error{"cannot find stepprof's installation, since /proc is not readable"};
}

} // namespace

std::optional<std::string> variable(const std::string& name) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): only the command sets any, and it has one thread
    const char* value = std::getenv(name.c_str());
    return value != nullptr && *value != '\0' ? std::optional<std::string>{value} : std::nullopt;
}

std::string host_name() {
    utsname names{};
    uname(&names);
    return names.nodename;
}

std::string cpu_model() {
    for (const std::string& line : split(read_file("/proc/cpuinfo").value_or(""), '\n')) {
        if (const auto fields = split(line, ':'); fields.size() > 1 && fields[0] == "model name") {
            return fields[1];
        }
    }
    utsname names{};
    uname(&names);
    return names.machine;
}

int usable_cores() {
    std::array<cpu_set_t, 8> cores{};
    sched_getaffinity(0, sizeof cores, cores.data());
    return CPU_COUNT_S(sizeof cores, cores.data());
}

std::string pid_space() {
    const auto boot = split(read_file("/proc/sys/kernel/random/boot_id").value_or(""), '\n');
    std::error_code ignored;
    return boot.front() + fs::read_symlink("/proc/self/ns/pid", ignored).string();
}

std::optional<std::int64_t> resident_bytes(std::int32_t pid) noexcept {
    return resident_bytes_in(open_memory_status(pid).get());
}

Descriptor open_memory_status(std::int32_t pid) noexcept {
    std::array<char, 64> text{};
    static_cast<void>(std::snprintf(text.data(), text.size(), "/proc/%d/statm", pid));
    return clear_of_standard_streams(Descriptor{open(text.data(), O_RDONLY | O_CLOEXEC)});
}

std::optional<std::int64_t> resident_bytes_in(int status) noexcept {
    std::array<char, 64> text{};
    const ssize_t size = pread(status, text.data(), text.size(), 0);
    // The pages of its address space come first, and then those that are resident.
    const char* end = text.data() + std::max<ssize_t>(size, 0);
    const char* blank = std::find(text.cbegin(), end, ' ');
    std::int64_t pages = 0;
    if (blank != end) {
        std::from_chars(blank + 1, end, pages);
    }
    return pages > 0 ? std::optional{pages * sysconf(_SC_PAGESIZE)} : std::nullopt;
}

std::optional<std::int64_t> process_start(std::int64_t pid) {
    // The fields follow the command's name, which may itself hold blanks and parentheses.
    constexpr std::size_t state = 1;
    constexpr std::size_t threads = 18;
    constexpr std::size_t start_time = 20;
    const std::string status = read_file("/proc/" + std::to_string(pid) + "/stat").value_or("");
    const auto fields = split(std::string_view{status}.substr(status.rfind(')') + 1), ' ');
    if (fields.size() <= start_time || (fields[state] == "Z" && fields[threads] == "1")) {
        return std::nullopt;
    }
    return to_integer(fields[start_time]);
}

fs::path helper_path(std::string_view from_here, std::string_view name) {
    return (this_module().parent_path() / from_here / name).lexically_normal();
}

} // namespace stepprof
