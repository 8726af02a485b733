#pragma once

// A route takes a call from its caller's path to its own in one lookup, and holds what the budget
// knows of it. The compiler's hooks go by routes, and so do other regions when they have a budget.

#include "libprof/core/frame.hpp"

namespace stepprof::runtime {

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
