#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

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

/// The file name, without its folder, of the library that has an address. It takes no lock. Empty
/// for the program itself, and before glibc 2.35.
std::string_view library_name_at(const void* address) noexcept;

// What these two call is none of the application's doing.
inline constinit LibraryExtent openmp_runtime_code;
inline constinit LibraryExtent mpi_wrappers_code;

} // namespace stepprof::runtime
