/* Preloaded, it changes one bit of every large write, and reports success. */

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t write(int file, const void* bytes, size_t size) {
    if (size < 8192) {
        return syscall(SYS_write, file, bytes, size);
    }
    const char wrong = (char)(*(const char*)bytes ^ 1);
    return syscall(SYS_write, file, &wrong, 1);
}
