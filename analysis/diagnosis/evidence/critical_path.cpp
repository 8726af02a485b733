#include "analysis/diagnosis/evidence/critical_path.hpp"

#include "analysis/query/profile.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

using trace::Event;
using trace::item;
using trace::ThreadId;

/// A wait has ended at `time`, when the thread `cause` has arrived.
struct Release {
    Nanoseconds time = 0;
    ThreadId cause = 0;
};

struct Stretch {
    Nanoseconds begin = 0;
    Nanoseconds end = 0;
};

struct Lane {
    std::vector<Release> releases;
    Nanoseconds finish = 0;        ///< When it has ended, or begun to shut MPI down.
    std::vector<Stretch> critical; ///< The latest first.
    bool is_finishing = false;
    Nanoseconds since = 0;
    PathId path = model::kEmptyPath;
};

std::vector<Lane> lanes_with_releases(const trace::Trace& trace) {
    std::vector<Lane> lanes(trace.threads().size());
    trace::WaitFinder finder{
        trace, [&lanes](const trace::Wait& wait) {
            item(lanes, wait.call.thread).releases.push_back({wait.cause.begin, wait.cause.thread});
        }};
    merge(trace, [&](const Event& event, const trace::Links& links) {
        finder.add(event, links);
        if (Lane& lane = item(lanes, event.thread); !lane.is_finishing) {
            lane.finish = event.time;
            lane.is_finishing = item(trace.paths(), event.path).name == "MPI_Finalize";
        }
    });
    return lanes;
}

/// Each turn uses up a release, so it ends however the clocks contradict each other.
void walk_back(const trace::Trace& trace, std::vector<Lane>& lanes) {
    ThreadId thread = 0;
    for (ThreadId id = 0; id < std::ssize(lanes); ++id) {
        std::vector<Release>& releases = item(lanes, id).releases;
        std::sort(releases.begin(), releases.end(),
                  [](const Release& left, const Release& right) { return left.time < right.time; });
        if (item(trace.threads(), id).key.thread == 0 &&
            item(lanes, id).finish > item(lanes, thread).finish) {
            thread = id;
        }
    }
    for (Nanoseconds now = item(lanes, thread).finish;;) {
        Lane& lane = item(lanes, thread);
        while (!lane.releases.empty() && lane.releases.back().time > now) {
            lane.releases.pop_back();
        }
        if (lane.releases.empty()) {
            return lane.critical.push_back({trace.begin(), now});
        }
        const Release release = lane.releases.back();
        lane.releases.pop_back();
        lane.critical.push_back({release.time, now});
        now = release.time;
        thread = release.cause;
    }
}

/// How much of the time since the lane's previous event is critical.
Nanoseconds advance(Lane& lane, Nanoseconds until) {
    Nanoseconds critical = 0;
    while (!lane.critical.empty() && lane.critical.back().begin < until) {
        const auto [begin, end] = lane.critical.back();
        critical += std::max<Nanoseconds>(0, std::min(end, until) - std::max(begin, lane.since));
        if (end > until) {
            break;
        }
        lane.critical.pop_back();
    }
    return critical;
}

} // namespace

Traced follow_critical_path(const trace::Trace& trace) {
    Traced traced{find_waits(trace), 0, false, {}, {}};
    std::set<Rank> ranks;
    for (const trace::Thread& thread : trace.threads()) {
        ranks.insert(thread.key.owner.rank);
    }
    traced.is_whole = std::ssize(ranks) == trace.ranks() && traced.waits.summary.lost == 0;

    std::vector<Lane> lanes = lanes_with_releases(trace);
    walk_back(trace, lanes);
    std::vector<Passage> passages(trace.paths().size());
    std::map<std::pair<PathId, ThreadId>, std::int64_t> calls;
    merge(trace, [&](const Event& event, const trace::Links& /*links*/) {
        Lane& lane = item(lanes, event.thread);
        const ThreadKey& key = item(trace.threads(), event.thread).key;
        if (event.kind != Event::Kind::Resume && key.thread == 0) {
            Passage& passage = at_path(passages, lane.path);
            const auto critical = static_cast<Time>(advance(lane, event.time));
            passage.critical += critical;
            passage.ranks[key.owner.rank] += critical;
            passage.mean += static_cast<Time>(event.time - lane.since) / trace.ranks();
            if (event.kind == Event::Kind::Exit) {
                passage.critical_calls += critical > 0 ? 1 : 0;
                passage.most_calls =
                    std::max(passage.most_calls, ++calls[{lane.path, event.thread}]);
            }
        }
        if (event.kind == Event::Kind::StallEnd) {
            traced.stalls[key] += static_cast<Time>(event.time - lane.since);
        }
        lane.since = event.time;
        lane.path = event.path_after(trace.paths());
    });

    const std::vector<bool> in_start_up = analysis::start_up_paths(trace.paths());
    for (PathId path = 0; path < std::ssize(passages); ++path) {
        if (!at_path(in_start_up, path)) {
            traced.span += at_path(passages, path).critical;
            traced.passages[model::names_along(trace.paths(), path)] = at_path(passages, path);
        }
    }
    return traced;
}

} // namespace stepprof::diagnosis
