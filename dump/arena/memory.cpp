#include "dump/arena/memory.hpp"

#include <algorithm>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace stepprof::arena {
namespace {

/// The arena is made accessible in steps of this size, a multiple of every page size. The rest
/// stays PROT_NONE, so that an application's mlockall() does not bring it all into memory.
constexpr std::size_t kGrowthStep = std::size_t{64} << 10U;

constexpr std::size_t round_up(std::size_t size, std::size_t unit) {
    return (size + unit - 1) / unit * unit;
}

std::size_t limit_on(decltype(RLIMIT_AS) resource) {
    rlimit limit{.rlim_cur = RLIM_INFINITY, .rlim_max = RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

/// A memory file counts against the limit on file sizes, and most of a limited address space
/// belongs to the application.
std::size_t permitted_size(std::size_t wanted) {
    const std::size_t size = std::min({wanted, limit_on(RLIMIT_FSIZE), limit_on(RLIMIT_AS) / 16});
    if (size < kGrowthStep) {
        throw Error{"cannot create shared memory: `ulimit -f` or `ulimit -v` is too low"};
    }
    return size / kGrowthStep * kGrowthStep;
}

} // namespace

Mapping::Mapping(std::size_t size, int protection, int descriptor) noexcept {
    const int sharing = descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    void* address = mmap(nullptr, size, protection, sharing | MAP_NORESERVE, descriptor, 0);
    if (address != MAP_FAILED) {
        bytes_ = {static_cast<std::byte*>(address), size};
        madvise(address, size, MADV_DONTDUMP);
        madvise(address, size, MADV_NOHUGEPAGE);
    }
}

Mapping::~Mapping() {
    if (!bytes_.empty()) {
        munmap(bytes_.data(), bytes_.size());
    }
}

Mapping Mapping::zeros(std::size_t size) noexcept {
    return {size, PROT_READ | PROT_WRITE};
}

Mapping Mapping::of_arena(const Descriptor& file) {
    struct stat status {};
    const int seals = fcntl(file.get(), F_GET_SEALS);
    if (seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(file.get(), &status) != 0) {
        throw Corrupt{"it is not sealed"};
    }
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size < sizeof(Header) || size > kMaxArenaSize) {
        throw Corrupt{"its size is wrong"};
    }
    Mapping mapping{size, PROT_READ | PROT_WRITE, file.get()};
    if (!mapping) {
        throw system_failure("cannot map shared memory");
    }
    return mapping;
}

Heap::Heap(std::size_t size) {
    size = permitted_size(size);
    Descriptor file = clear_of_standard_streams(
        Descriptor{memfd_create("stepprof", MFD_CLOEXEC | MFD_ALLOW_SEALING)});
    if (file && fchmod(file.get(), S_IRUSR | S_IWUSR) == 0 &&
        ftruncate(file.get(), static_cast<off_t>(size)) == 0 &&
        fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0) {
        mapping_ = Mapping{size, PROT_NONE, file.get()};
        file_.keep(std::move(file));
    }
    if (mapping_) {
        allocate(sizeof(Header));
    }
    if (writable_ == 0) {
        throw system_failure("cannot create shared memory");
    }
}

Offset Heap::allocate(std::size_t size, std::size_t alignment) noexcept {
    std::size_t used = used_.load();
    std::size_t start = 0;
    do {
        start = round_up(used, alignment);
        if (start + size > capacity()) {
            return 0;
        }
    } while (!used_.compare_exchange_weak(used, start + size));

    if (start + size > writable_.load()) {
        // Threads may overlap here: each opens the whole prefix, which is harmless to repeat.
        const std::size_t end = round_up(start + size, kGrowthStep);
        if (mprotect(mapping_.bytes().data(), end, PROT_READ | PROT_WRITE) != 0) {
            return 0;
        }
        raise_to(writable_, end);
    }
    return static_cast<Offset>(start);
}

void Heap::discard(Offset offset, std::size_t size) const noexcept {
    const std::size_t first = round_up(offset, kGrowthStep);
    const std::size_t end = (offset + size) / kGrowthStep * kGrowthStep;
    if (first < end) {
        madvise(mapping_.bytes().data() + first, end - first, MADV_REMOVE);
    }
}

} // namespace stepprof::arena
