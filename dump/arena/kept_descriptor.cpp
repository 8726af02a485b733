#include "dump/arena/kept_descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace stepprof::arena {

void KeptDescriptor::keep(Descriptor file) noexcept {
    struct stat status {};
    fstat(file.get(), &status);
    if (const int number = get(); number < 0 || dup3(file.get(), number, O_CLOEXEC) < 0) {
        number_ = file.release();
    }
    device_ = status.st_dev;
    inode_ = status.st_ino;
}

int KeptDescriptor::get() const noexcept {
    const int number = number_;
    struct stat status {};
    const bool ours = number >= 0 && fstat(number, &status) == 0 && status.st_dev == device_ &&
                      status.st_ino == inode_;
    return ours ? number : -1;
}

void KeptDescriptor::close() noexcept {
    if (const int number = get(); number >= 0) {
        ::close(number);
    }
    number_ = -1;
}

} // namespace stepprof::arena
