#pragma once

// What the wrappers of the C library share. Using wrapped<"read">() is all that it takes to have
// that routine looked up and named when the library is loaded, which is the one safe moment for
// either.

#include "libprof/bindings/bridge.hpp"

#include <algorithm>
#include <array>

namespace stepprof::runtimes {

/// The flag that a library of wrappers is for, and the category of its regions.
struct Family {
    const char* option;
    Category category;
};

/// Each library defines its own.
extern const Family kFamily;

/// One symbol that is wrapped. It is valid before any constructor has run.
class Wrapped {
public:
    explicit constexpr Wrapped(const char* symbol) noexcept : symbol_{symbol} {}

    /// For when the library is loaded.
    bool prepare() noexcept;

    /// The definition that the call would have reached. The argument gives only its type.
    template <class Function>
    Function* next(Function* /*wrapper*/) noexcept {
        void* address = next_.load(std::memory_order_acquire);
        return reinterpret_cast<Function*>(address != nullptr ? address : find_next());
    }

    [[nodiscard]] const bridge::LibcRoutine& routine() const noexcept { return routine_; }

private:
    void* find_next() noexcept;

    const char* symbol_;
    std::atomic<void*> next_{nullptr};
    bridge::LibcRoutine routine_;
};

/// A string literal as the argument of a template.
template <std::size_t size>
struct Symbol {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): that is a literal's type
    constexpr Symbol(const char (&literal)[size]) { std::copy_n(literal, size, text.begin()); }

    std::array<char, size> text{};
};

template <Symbol symbol>
struct Wrapping {
    static inline constinit Wrapped wrapped{symbol.text.data()};
    static inline const bool prepared = wrapped.prepare();
};

template <Symbol symbol>
Wrapped& wrapped() noexcept {
    static_cast<void>(&Wrapping<symbol>::prepared);
    return Wrapping<symbol>::wrapped;
}

/// The region of one call. It ends with this object, also if the thread is cancelled.
class LibcCall {
public:
    LibcCall(const Wrapped& wrapped, const void* caller, bool moves_data) noexcept
        : routine_{wrapped.routine()}, begun_{
                                           bridge::begin_libc_call(routine_, caller, moves_data)} {}
    LibcCall(const LibcCall&) = delete;
    LibcCall& operator=(const LibcCall&) = delete;
    ~LibcCall() {
        if (begun_) {
            bridge::end_libc_call(routine_, bytes_);
        }
    }

    /// Takes the negative result of a failure too.
    void moved(std::int64_t bytes) noexcept { bytes_ = bytes; }

private:
    const bridge::LibcRoutine& routine_;
    bool begun_;
    std::int64_t bytes_ = kNoSize;
};

// These are always inlined, so that the return address is the wrapper's.

/// Makes a call, whose size is `size_of(result)`.
template <Symbol symbol, class Size, class Function, class... Arguments>
[[gnu::always_inline]] inline auto measured(Size size_of, Function* wrapper,
                                            Arguments... arguments) {
    LibcCall call{wrapped<symbol>(), __builtin_return_address(0), true};
    const auto result = wrapped<symbol>().next(wrapper)(arguments...);
    call.moved(static_cast<std::int64_t>(size_of(result)));
    return result;
}

/// Makes a call that has no size.
template <Symbol symbol, class Function, class... Arguments>
[[gnu::always_inline]] inline auto timed(Function* wrapper, Arguments... arguments) {
    const LibcCall call{wrapped<symbol>(), __builtin_return_address(0), false};
    return wrapped<symbol>().next(wrapper)(arguments...);
}

/// Makes a call that returns its size.
template <Symbol symbol, class Function, class... Arguments>
[[gnu::always_inline]] inline auto transfer(Function* wrapper, Arguments... arguments) {
    return measured<symbol>([](auto bytes) { return bytes; }, wrapper, arguments...);
}

} // namespace stepprof::runtimes
