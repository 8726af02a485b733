#pragma once

// Events as readers get them: on one clock, with the ids of the whole trace, and without the seams
// between segments.

#include "dump/model/trace.hpp"

#include <optional>

namespace stepprof::trace {

using model::PathId;
using model::SiteId;

/// A position in Trace::threads().
using ThreadId = std::int32_t;

/// The item that an id stands for.
template <class Table>
decltype(auto) item(Table& table, std::int64_t id) {
    return table[static_cast<std::size_t>(id)];
}

/// One call of an MPI routine.
struct Call {
    ThreadId thread = 0;
    PathId path = model::kEmptyPath;
    SiteId site = model::kNoSite;
    Nanoseconds begin = 0;
};

inline constexpr std::int64_t kUnmatched = -1;

struct Event {
    enum class Kind : std::uint8_t {
        Enter,
        Exit,
        Send,
        Receive,
        Collective,
        StallBegin,
        StallEnd,
        Resume,       ///< A traced stretch of the thread begins. No region is open.
        Pause,        ///< It ends, likewise.
        NextInterval, ///< Within a stretch, another interval begins.
    };

    Nanoseconds time = 0;
    Kind kind = Kind::Enter;
    bool ghost = false; ///< The call does not begin or end here; only what is known of it does.
    ThreadId thread = 0;
    PathId path = model::kEmptyPath; ///< The one that it opens or closes, or else the innermost.
    SiteId site = model::kNoSite;
    std::int32_t interval = 0; ///< A position in Trace::intervals().
    /// Of a Send, a Receive or a Collective. Its `posted` is not corrected; see Links::post.
    model::Transfer transfer = {};

    [[nodiscard]] bool has_transfer() const {
        return Kind::Send <= kind && kind <= Kind::Collective;
    }

    /// The innermost open path from here on.
    [[nodiscard]] PathId path_after(const std::vector<model::Path>& paths) const {
        return kind == Kind::Exit ? item(paths, path).parent : path;
    }
};

/// What the merge has found out about an event that has a transfer.
struct Links {
    Call call; ///< The call that it lies in.
    /// Both ends of a message have the same number here, counted from 0 in the order of sending.
    std::int64_t message = kUnmatched;
    /// For a Receive, the call that has sent it. For a Collective, the latest to begin of the calls
    /// that this one needs, which may be itself.
    std::optional<Call> partner = {};
    /// For a Receive, the call that has posted it. If that call is not in the trace, it is `call`
    /// with the time of posting.
    Call post = {};
};

} // namespace stepprof::trace
