#include "analysis/trace/waits.hpp"

#include <algorithm>

namespace stepprof::trace {
namespace {

using PlaceKey = std::tuple<Rank, PathId, SiteId>;

/// Only the times of a damaged trace are large enough to reach the limit.
void add_time(Nanoseconds& sum, Nanoseconds more) {
    sum = std::min(sum + more, 64 * kLargestFigure);
}

Waits::Place place_for(const Trace& trace, const PlaceKey& key) {
    const auto& [rank, path, site] = key;
    return {rank, model::names_along(trace.paths(), path),
            site == model::kNoSite ? std::nullopt : std::optional{item(trace.sites(), site)}};
}

void sort_by_time(auto& rows) {
    std::stable_sort(rows.begin(), rows.end(),
                     [](const auto& left, const auto& right) { return left.time > right.time; });
}

template <class Key, class KeyOf>
std::vector<Waits::Total<Key>> totals_of(const std::vector<Waits::Row>& rows, KeyOf key_of_row) {
    std::map<Key, Waits::Total<Key>> sums;
    for (const Waits::Row& row : rows) {
        Waits::Total<Key>& sum = sums[key_of_row(row)];
        sum.key = key_of_row(row);
        sum.count += row.count;
        add_time(sum.time, row.time);
    }
    std::vector<Waits::Total<Key>> totals;
    totals.reserve(sums.size());
    for (const auto& [key, sum] : sums) {
        totals.push_back(sum);
    }
    sort_by_time(totals);
    return totals;
}

/// Adds up the times that the waits are compared with.
class TimeKeeper {
public:
    explicit TimeKeeper(const Trace& trace) : trace_{trace}, threads_(trace.threads().size()) {}

    void add(const Event& event, Waits& waits) {
        auto& [since, calls] = item(threads_, event.thread);
        if (event.kind != Event::Kind::Resume) {
            add_time(waits.traced, event.time - since);
            add_time(waits.in_mpi, calls > 0 ? event.time - since : 0);
        }
        since = event.time;
        const Category category = item(trace_.paths(), event.path).category;
        if (category == Category::MpiPointToPoint || category == Category::MpiCollective) {
            calls += event.kind == Event::Kind::Enter ? 1 : 0;
            calls -= event.kind == Event::Kind::Exit ? 1 : 0;
        }
    }

private:
    struct Position {
        Nanoseconds since = 0;
        int calls = 0; ///< Of MPI, that are open.
    };

    const Trace& trace_;
    std::vector<Position> threads_;
};

} // namespace

Waits find_waits(const Trace& trace, const Selection& waiters) {
    const auto is_wanted = [&](ThreadId thread) { return waiters.has_rank(trace.rank_of(thread)); };
    const auto place = [&trace](const Call& call) {
        return PlaceKey{trace.rank_of(call.thread), call.path, call.site};
    };
    std::map<std::tuple<WaitKind, PlaceKey, PlaceKey>, Waits::Row> rows;
    const auto add_wait = [&](const Wait& wait) {
        if (is_wanted(wait.call.thread)) {
            Waits::Row& row = rows[{wait.kind, place(wait.call), place(wait.cause)}];
            ++row.count;
            add_time(row.time, wait.duration());
            if (wait.duration() > row.longest) {
                row.longest = wait.duration();
                row.longest_at = wait.begin;
            }
        }
    };

    Waits waits;
    WaitFinder finder{trace, add_wait};
    TimeKeeper times{trace};
    waits.summary = merge(trace, [&](const Event& event, const Links& links) {
        finder.add(event, links);
        if (is_wanted(event.thread)) {
            times.add(event, waits);
        }
    });
    for (auto& [key, row] : rows) {
        const auto& [kind, waiter, cause] = key;
        row.kind = kind;
        row.waiter = place_for(trace, waiter);
        row.cause = place_for(trace, cause);
        add_time(waits.time, row.time);
        waits.rows.push_back(std::move(row));
    }
    sort_by_time(waits.rows);
    waits.kinds = totals_of<WaitKind>(waits.rows, [](const auto& row) { return row.kind; });
    waits.causes = totals_of<Rank>(waits.rows, [](const auto& row) { return row.cause.rank; });
    return waits;
}

} // namespace stepprof::trace
