#pragma once

#include "dump/arena/backlog.hpp"
#include "dump/arena/thread_list.hpp"
#include "dump/collector/snapshots.hpp"
#include "dump/collector/source.hpp"
#include "libprof/core/names.hpp"
#include "libprof/core/usual_routes.hpp"
#include "libprof/core/usual_tallies.hpp"

#include <deque>
#include <map>
#include <memory>
#include <string>

namespace stepprof::test {

/// A clock that stands still until it is moved.
struct ScriptedTime final : runtime::TimeSource {
    [[nodiscard]] Nanoseconds now() const noexcept override { return time; }
    std::atomic<Nanoseconds> time = 0;
};

/// Takes the usual path where it is open, as the library does.
template <class Clock>
runtime::Mishap begin(runtime::Recorder& recorder, arena::NameId region, const Clock& clock) {
    if (!recorder.try_begin<runtime::Tracing::None>(region, clock) &&
        !recorder.try_begin(region, clock)) {
        return recorder.begin(region);
    }
    recorder.complete_begin(region);
    return {};
}

template <class Clock>
runtime::Mishap end(runtime::Recorder& recorder, arena::NameId region, const Clock& clock) {
    const runtime::Token token = runtime::token_of(region);
    return recorder.try_end<runtime::Tracing::None>(token, clock) || recorder.try_end(token, clock)
               ? runtime::Mishap{}
               : recorder.end(region);
}

/// The real recorders, arena and collector's Source in one process, under a scripted clock. One
/// thread may play all the threads.
class ScriptedProcess {
public:
    struct Settings {
        std::size_t counters = 0;
        Nanoseconds every = 0;
        std::size_t arena_size = std::size_t{256} << 20U;
        arena::TracePlan trace = {}; ///< A thread never waits for room.
    };

    ScriptedProcess() : ScriptedProcess{Settings{}} {}
    explicit ScriptedProcess(const Settings& settings);

    runtime::Recorder& add_thread(runtime::TeamRole role = {},
                                  runtime::CounterReader counters = {});

    void pass(Nanoseconds duration) { clock.time += duration; }
    arena::NameId region(const std::string& name) {
        return names.intern(arena::EntryKind::Region, name);
    }

    runtime::Mishap begin(runtime::Recorder& thread, const std::string& name) {
        return test::begin(thread, region(name), clock);
    }
    runtime::Mishap end(runtime::Recorder& thread, const std::string& name) {
        return test::end(thread, region(name), clock);
    }
    /// The same two by a route, and so within the budget.
    void enter(runtime::Recorder& thread, const std::string& name);
    void leave(runtime::Recorder& thread, const std::string& name);

    /// A whole call.
    void call(runtime::Recorder& thread, const std::string& name, Nanoseconds duration);

    /// Makes a cut without reading it, by way of the backlog if the previous one is unread too.
    void raise(arena::CutKind kind);

    /// Makes a dump and returns its interval.
    const collector::Slice& dump();

    /// The collector dies, and another carries on from what `intervals` and `ticks` hold.
    void replace_collector();

    /// The segments since the last call, as a file would have them.
    collector::Trace take_trace();

    /// A thread's samples by their paths, as in "outer/inner".
    [[nodiscard]] std::map<std::string, model::Sample> samples(const collector::Slice& slice,
                                                               int thread = 0) const;

    ScriptedTime clock;
    runtime::BudgetTerms budget;
    arena::Heap heap;
    runtime::Names names{heap};
    collector::Dictionary dictionary;
    std::deque<collector::Slice> intervals;
    std::deque<collector::Slice> ticks;
    std::unique_ptr<collector::Source> source;

private:
    void attach(bool resumed);

    Settings settings_;
    collector::TraceQueue traces_;
    arena::CutLabel latest_label_;
    arena::ThreadList list_{heap};
    arena::BacklogWriter backlog_{heap};
    std::deque<runtime::Recorder> threads_;
    std::int64_t next_interval_ = 0;
};

/// Throws an Error unless they are valid.
model::Events rows_of(const collector::Trace& trace, const model::Segment& segment);

} // namespace stepprof::test
