#pragma once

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

struct Route;

/// For Frame::callee, where the call was thinned. No region has this id.
inline constexpr arena::NameId kThinnedCallee{~std::uint32_t{0}};

/// An open call on a thread's stack. A worker reads the two words of its leader's frames.
struct Frame {
    /// The node that takes the time. For a call that is not timed it is that of the frame below.
    arena::Node* node;
    arena::NodeIndex node_index;
    Mark mark;
    /// Children are looked up under this. The bottom of a worker's stack, too, stands for a path
    /// without taking time for it: that of its team.
    arena::Word<arena::NodeIndex> index;
    arena::Word<arena::NameId> region;
    /// If set, the frame above is still as a call of this region has left it in the current
    /// generation, so a loop that makes the same call again needs no lookup.
    arena::NameId callee;
    Nanoseconds start;
    Route* route; ///< Valid while the frame below has kThinnedCallee.

    [[nodiscard]] Timing timing() const noexcept {
        return Timing{static_cast<std::uint32_t>(mark) % 4};
    }
    [[nodiscard]] bool is_of_function() const noexcept {
        return mark != mark_of(token_of(region.get()), timing());
    }

    /// Sets up the frame above for a call, and returns it.
    [[gnu::always_inline]] Frame* prepare_next(arena::Node* payer, arena::NodeIndex payer_index,
                                               Mark next_mark, arena::NodeIndex path,
                                               arena::NameId name) noexcept {
        Frame* next = this + 1;
        next->node = payer;
        next->node_index = payer_index;
        next->mark = next_mark;
        next->index = path;
        next->region = name;
        next->callee = callee = arena::NameId::None;
        return next;
    }
};

} // namespace stepprof::runtime
