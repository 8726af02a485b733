#pragma once

// A route takes a call from its caller's path to its own in one lookup, and holds what the budget
// knows of it. The compiler's hooks go by routes, and so do other regions when they have a budget.

#include "dump/arena/layout.hpp"

namespace stepprof::runtime {

/// What a caller has at hand to tell a region by: the address of a function, or the id of a name.
enum class Token : std::uintptr_t {};

constexpr Token token_of(arena::NameId region) noexcept {
    return Token{static_cast<std::uint32_t>(region)};
}

/// How an open call is recorded.
enum class Timing : std::uint32_t { Full = 1, None, Probe };

/// An open call's token and timing in one word, which is never 0. An end that finds its own mark
/// on top of the stack knows what to do. The token's high bits are lost, which could only keep an
/// end that is out of turn from being noticed.
enum class Mark : std::uint32_t {};

[[gnu::always_inline]] constexpr Mark mark_of(Token token, Timing timing) noexcept {
    return Mark{static_cast<std::uint32_t>(token) * 4 + static_cast<std::uint32_t>(timing)};
}

struct Route {
    struct Key {
        Token token;
        arena::NodeIndex parent;

        [[nodiscard, gnu::always_inline]] std::uint64_t bits() const noexcept {
            return static_cast<std::uintptr_t>(token) + (std::uint64_t{parent} << 32U);
        }
        bool operator==(const Key&) const = default;
    };

    Key key;
    /// While this is the process's epoch, the route's node or cell is ready for changes.
    arena::Epoch epoch;
    std::int32_t countdown; ///< The calls that are left before the next review or probe.
    arena::NodeIndex index;
    arena::NameId region;
    arena::Node* node;
    arena::ThinningCell* thinned; ///< Null while its calls are timed in full.

    // The usual events read nothing below.
    arena::Offset cell;   ///< 0 until it is first thinned.
    std::uint16_t period; ///< The mean of `weight`.
    std::uint16_t weight; ///< The calls that the next probe stands for.
    /// While it is thinned, the mean of its latest probes. Otherwise, its node's exclusive time at
    /// the last review.
    double time;
};
static_assert(sizeof(Route) == arena::kCacheLine);

} // namespace stepprof::runtime
