#pragma once

#include <atomic>
#include <cstdint>

namespace stepprof::runtime {

/// The addresses that a shared library takes up. Thread-safe; asking takes no lock.
class LibraryExtent {
public:
    /// Does nothing if the address is in the program itself, or a library is covered already.
    void cover_library_of(const void* address) noexcept;

    [[nodiscard]] bool contains(const void* address) const noexcept {
        const std::uintptr_t size = size_.load(std::memory_order_acquire);
        return reinterpret_cast<std::uintptr_t>(address) - start_.load(std::memory_order_relaxed) <
               size;
    }

private:
    std::atomic<std::uintptr_t> start_{0};
    std::atomic<std::uintptr_t> size_{0};
};

// What these two call is none of the application's doing.
inline constinit LibraryExtent openmp_runtime_code;
inline constinit LibraryExtent mpi_wrappers_code;

} // namespace stepprof::runtime
