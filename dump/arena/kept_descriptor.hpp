#pragma once

#include "utils/base/file.hpp"

#include <atomic>

#include <sys/types.h>

namespace stepprof::arena {

/// A descriptor that stays open inside the application. Applications close descriptors that are not
/// theirs and reuse the numbers, so each use first checks that ours is still ours.
class KeptDescriptor {
public:
    KeptDescriptor() = default;
    KeptDescriptor(const KeptDescriptor&) = delete;
    KeptDescriptor& operator=(const KeptDescriptor&) = delete;
    ~KeptDescriptor() { close(); }

    /// Takes the place of the file that was kept before, under the same number. So other threads
    /// may go on calling get(), and never reach a file of the application's.
    void keep(Descriptor file) noexcept;

    /// -1 if the application has closed it.
    [[nodiscard]] int get() const noexcept;

    /// Safe between fork() and exec().
    void close() noexcept;

private:
    std::atomic<int> number_{-1};
    std::atomic<dev_t> device_{0};
    std::atomic<ino_t> inode_{0};
};

} // namespace stepprof::arena
