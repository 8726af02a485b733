#pragma once

// What each thread is doing from one event to the next.

#include "analysis/query/waiting.hpp"
#include "analysis/trace/trace.hpp"

namespace stepprof::trace {

enum class State : std::uint8_t {
    Busy,
    Mpi,
    Lock,
    OpenMp,
    Idle,     ///< Outside every region, on any thread but a process's first.
    Stalled,  ///< Waiting for room in its trace buffer.
    Untraced, ///< Nothing is known.
};

/// In the order of the enumerators.
inline constexpr auto kStateWords = std::to_array<std::string_view>(
    {"busy", "mpi", "lock", "omp-wait", "idle", "stalled", "untraced"});

struct Activity {
    PathId path = model::kEmptyPath; ///< The innermost.
    State state = State::Untraced;
    SiteId site = model::kNoSite; ///< Of an MPI call. It is known only once a stretch has ended.

    auto operator<=>(const Activity&) const = default;
};

/// Takes the events of a merge.
class Activities {
public:
    explicit Activities(const Trace& trace)
        : trace_{&trace}, waiting_{analysis::waiting_paths(trace.paths())},
          current_(trace.threads().size()) {}

    /// Returns what the event's thread does from here on.
    Activity add(const Event& event) {
        Activity& activity = item(current_, event.thread);
        const bool stalled =
            event.kind == Event::Kind::StallBegin ||
            (activity.state == State::Stalled && event.kind != Event::Kind::StallEnd);
        activity.path = event.path_after(trace_->paths());
        activity.state = event.kind == Event::Kind::Pause ? State::Untraced
                         : stalled                        ? State::Stalled
                                                          : state_in(event.thread, activity.path);
        return activity;
    }

private:
    [[nodiscard]] State state_in(ThreadId thread, PathId path) const {
        if (path == model::kEmptyPath && item(trace_->threads(), thread).key.thread != 0) {
            return State::Idle;
        }
        // In the order of analysis::Waiting.
        constexpr std::array states{State::Busy, State::Mpi, State::Lock, State::OpenMp};
        return states.at(static_cast<std::size_t>(item(waiting_, path)));
    }

    const Trace* trace_;
    std::vector<analysis::Waiting> waiting_;
    std::vector<Activity> current_;
};

} // namespace stepprof::trace
