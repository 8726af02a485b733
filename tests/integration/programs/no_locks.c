/* Preloaded, it makes file locks fail as on an NFS mount that has none. */
#include <errno.h>
#include <sys/file.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int flock(int descriptor, int operation) {
    (void)descriptor;
    (void)operation;
    errno = ENOLCK;
    return -1;
}
