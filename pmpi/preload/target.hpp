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
class Target {
public:
    explicit constexpr Target(const char* name) noexcept : name_{name} {}

    /// With the type of `jump`.
    template <class Function>
    [[gnu::always_inline]] Function* as(Function* /*jump*/, const void* caller) noexcept {
        void* address = address_.load(std::memory_order_acquire);
        return reinterpret_cast<Function*>(address != nullptr ? address : find(caller));
    }

private:
    void* find(const void* caller) noexcept;

    const char* name_;
    std::atomic<void*> address_{nullptr};
};

} // namespace stepprof::preload
