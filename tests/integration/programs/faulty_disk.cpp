// Linked into a copy of the collector, in place of write() and fsync(). The disk is full while a
// file named $FAULTY_DISK.full exists, and slow while $FAULTY_DISK.slow does.

#include "utils/base/host.hpp"
#include "utils/base/time.hpp"

#include <cerrno>

#include <sys/stat.h>
#include <unistd.h>

namespace {

bool disk_is(const char* state) {
    const auto stem = stepprof::variable("FAULTY_DISK");
    return stem && access((*stem + state).c_str(), F_OK) == 0;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" {

ssize_t __real_write(int descriptor, const void* data, std::size_t size);
int __real_fsync(int descriptor);

/// As on a real one, part of a file still fits.
ssize_t __wrap_write(int descriptor, const void* data, std::size_t size) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !disk_is(".full") ||
        !std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor))
             .filename()
             .string()
             .starts_with(".draft-")) {
        return __real_write(descriptor, data, size);
    }
    errno = ENOSPC;
    return status.st_size == 0 ? __real_write(descriptor, data, size / 2) : -1;
}

int __wrap_fsync(int descriptor) {
    if (disk_is(".slow")) {
        stepprof::nap(400 * stepprof::kMillisecond);
    }
    return __real_fsync(descriptor);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
