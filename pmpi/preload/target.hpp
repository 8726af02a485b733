#pragma once

// What `stepprof run` preloads. It cannot know which MPI a script or an interpreter will load, and
// the wrong wrappers crash, so this library links none. It has a jump for every wrapped routine,
// which on first use finds the function that the call would have reached. If that belongs to an MPI
// that wrappers were built for, the jump goes to the wrapper, and otherwise to the function itself.
//
// It lands in every shell and launcher too, so it needs only the C library.

#include <atomic>
#include <cstdint>
#include <span>

namespace stepprof::preload {

/// Every parameter of a wrapped routine is an integer or a pointer, and so takes one of these.
using Word = std::uintptr_t;

struct Abi {
    const char* wrappers;                   ///< The file, which lies beside this library.
    std::span<const char* const> libraries; ///< Sonames: the C library, and then the Fortran ones.
};

/// Defined along with the jumps.
extern const std::span<const Abi> kAbis;

/// Where one routine's jump goes.
struct Target {
    const char* name;
    std::atomic<void*> address{nullptr};

    /// Sets the address, and returns it.
    void* find(const void* caller) noexcept;
};

// Each call below is a tail call, so a wrapper sees the application's return address.

template <Target& target, class... Words>
[[gnu::noinline, gnu::cold]] Word jump_first(Words... words) {
    return reinterpret_cast<Word (*)(Words...)>(target.find(__builtin_return_address(0)))(words...);
}

template <Target& target, class... Words>
[[gnu::always_inline]] inline Word jump(Words... words) {
    void* address = target.address.load(std::memory_order_acquire);
    return address != nullptr ? reinterpret_cast<Word (*)(Words...)>(address)(words...)
                              : jump_first<target>(words...);
}

} // namespace stepprof::preload
