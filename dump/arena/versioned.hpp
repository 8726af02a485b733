#pragma once

// The two building blocks of shared memory: a word that another process may read at any moment,
// and a record that can be read as it stood at a cut while its owner goes on writing.

#include <atomic>
#include <cstdint>
#include <type_traits>

namespace stepprof::arena {

/// Numbers the cuts of a process. It starts at 0 and only rises.
using Epoch = std::uint32_t;
inline constexpr Epoch kNoEpoch = ~Epoch{0};

/// Arithmetic on what the application reads back from the arena. Damage there can make it overflow,
/// which must not be undefined.
template <class T>
[[gnu::always_inline]] inline T plus(T left, T right) noexcept {
    if constexpr (std::is_integral_v<T>) {
        __builtin_add_overflow(left, right, &left);
        return left;
    } else {
        return left + right;
    }
}

[[gnu::always_inline]] inline std::int64_t minus(std::int64_t left, std::int64_t right) noexcept {
    __builtin_sub_overflow(left, right, &left);
    return left;
}

/// A word with one writer. Each access is whole, and costs no more than a plain one.
template <class T>
class Word {
public:
    Word() = default;
    constexpr Word(T value) noexcept : value_{value} {}
    Word(const Word& other) noexcept : value_{other.get()} {}
    Word& operator=(const Word& other) noexcept {
        *this = other.get();
        return *this;
    }
    [[gnu::always_inline]] Word& operator=(T value) noexcept {
        value_.store(value, std::memory_order_relaxed);
        return *this;
    }
    [[gnu::always_inline]] void operator+=(T amount) noexcept {
#ifdef __x86_64__
        // One instruction, where GCC makes three of an atomic load, a sum and an atomic store.
        if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
            asm volatile("addq %1, %0" : "+m"(value_) : "er"(amount));
            return;
        }
#endif
        *this = plus(get(), amount);
    }

    [[nodiscard, gnu::always_inline]] T get() const noexcept {
        return value_.load(std::memory_order_relaxed);
    }

private:
    static_assert(std::atomic<T>::is_always_lock_free, "a lock would not reach across processes");
    std::atomic<T> value_{};
};

/// Raises `word` to at least `value`, and returns what it then holds.
template <class T>
T raise_to(std::atomic<T>& word, T value) noexcept {
    T seen = word.load();
    while (seen < value && !word.compare_exchange_weak(seen, value)) {
    }
    return seen < value ? value : seen;
}

/// Copy-on-write by generation. A thread's generation is the epoch of the latest cut that took it.
/// Before the owner first changes a record in a generation, it saves what that cut has to see.
template <class Fields>
struct Versioned {
    std::atomic<Epoch> generation; ///< When `live` was last changed.
    Word<Epoch> saved_generation;  ///< The same for `saved`.
    Fields live;
    Fields saved;

    [[nodiscard, gnu::always_inline]] bool is_in(Epoch current) const noexcept {
        return generation.load(std::memory_order_relaxed) == current;
    }

    /// For the owner, on a record that nobody else can reach yet.
    void create_in(Epoch current) noexcept {
        saved_generation = kNoEpoch;
        generation.store(current, std::memory_order_relaxed);
    }

    /// For the owner, before changing a record that is not yet in the current generation.
    void advance_to(Epoch current) noexcept {
        saved = live;
        saved_generation = generation.load(std::memory_order_relaxed);
        generation.store(current, std::memory_order_release);
        // A reader that sees any later change to `live` also sees the new generation.
        std::atomic_thread_fence(std::memory_order_release);
    }

    /// For a cutter. Calls `copy` with the fields as they stood at `cut`, and returns the
    /// generation in which they last changed. If `copy` is called twice, the second call counts.
    template <class Copy>
    Epoch read_at(Epoch cut, Copy&& copy) const {
        const Epoch before = generation.load(std::memory_order_acquire);
        if (before != cut) {
            copy(live);
            std::atomic_thread_fence(std::memory_order_acquire);
            if (generation.load(std::memory_order_acquire) == before) {
                return before;
            }
        }
        copy(saved);
        return saved_generation.get();
    }
};

} // namespace stepprof::arena
