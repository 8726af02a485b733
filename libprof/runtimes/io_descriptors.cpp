// The wrappers of POSIX I/O. Fortran's and C++'s libraries reach the kernel through these too.
// A name with underscores in front is the form that _FORTIFY_SOURCE calls.

#include "libprof/runtimes/wrapped.hpp"

#include <cstdarg>

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

using namespace stepprof::runtimes;

constinit const Family stepprof::runtimes::kFamily{"io", Category::Io};

namespace {

bool has_mode(int flags) {
    return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
}

} // namespace

// The names, and the variable arguments, are the C library's.
// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-parameter-name,*-variadic-functions)
#pragma GCC visibility push(default)
extern "C" {

extern const bool stepprof_has_io = true;

int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = has_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return timed<"open">(open, path, flags, mode);
}

int open64(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = has_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return timed<"open64">(open64, path, flags, mode);
}

int openat(int directory, const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = has_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return timed<"openat">(openat, directory, path, flags, mode);
}

int openat64(int directory, const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = has_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return timed<"openat64">(openat64, directory, path, flags, mode);
}

int __open_2(const char* path, int flags) {
    return timed<"__open_2">(__open_2, path, flags);
}

int __open64_2(const char* path, int flags) {
    return timed<"__open64_2">(__open64_2, path, flags);
}

int __openat_2(int directory, const char* path, int flags) {
    return timed<"__openat_2">(__openat_2, directory, path, flags);
}

int __openat64_2(int directory, const char* path, int flags) {
    return timed<"__openat64_2">(__openat64_2, directory, path, flags);
}

int creat(const char* path, mode_t mode) {
    return timed<"creat">(creat, path, mode);
}

int creat64(const char* path, mode_t mode) {
    return timed<"creat64">(creat64, path, mode);
}

int close(int file) {
    return timed<"close">(close, file);
}

int fsync(int file) {
    return timed<"fsync">(fsync, file);
}

int fdatasync(int file) {
    return timed<"fdatasync">(fdatasync, file);
}

ssize_t read(int file, void* data, size_t size) {
    return transfer<"read">(read, file, data, size);
}

ssize_t __read_chk(int file, void* data, size_t size, size_t room) {
    return transfer<"__read_chk">(__read_chk, file, data, size, room);
}

ssize_t write(int file, const void* data, size_t size) {
    return transfer<"write">(write, file, data, size);
}

ssize_t readv(int file, const iovec* parts, int count) {
    return transfer<"readv">(readv, file, parts, count);
}

ssize_t writev(int file, const iovec* parts, int count) {
    return transfer<"writev">(writev, file, parts, count);
}

ssize_t pread(int file, void* data, size_t size, off_t offset) {
    return transfer<"pread">(pread, file, data, size, offset);
}

ssize_t __pread_chk(int file, void* data, size_t size, off_t offset, size_t room) {
    return transfer<"__pread_chk">(__pread_chk, file, data, size, offset, room);
}

ssize_t pwrite(int file, const void* data, size_t size, off_t offset) {
    return transfer<"pwrite">(pwrite, file, data, size, offset);
}

ssize_t preadv(int file, const iovec* parts, int count, off_t offset) {
    return transfer<"preadv">(preadv, file, parts, count, offset);
}

ssize_t pwritev(int file, const iovec* parts, int count, off_t offset) {
    return transfer<"pwritev">(pwritev, file, parts, count, offset);
}

ssize_t pread64(int file, void* data, size_t size, off64_t offset) {
    return transfer<"pread64">(pread64, file, data, size, offset);
}

ssize_t __pread64_chk(int file, void* data, size_t size, off64_t offset, size_t room) {
    return transfer<"__pread64_chk">(__pread64_chk, file, data, size, offset, room);
}

ssize_t pwrite64(int file, const void* data, size_t size, off64_t offset) {
    return transfer<"pwrite64">(pwrite64, file, data, size, offset);
}

ssize_t preadv64(int file, const iovec* parts, int count, off64_t offset) {
    return transfer<"preadv64">(preadv64, file, parts, count, offset);
}

ssize_t pwritev64(int file, const iovec* parts, int count, off64_t offset) {
    return transfer<"pwritev64">(pwritev64, file, parts, count, offset);
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-parameter-name,*-variadic-functions)
