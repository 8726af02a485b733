#pragma once

#include "analysis/trace/census.hpp"
#include "analysis/trace/files.hpp"
#include "analysis/trace/intervals.hpp"
#include "analysis/trace/routine.hpp"
#include "utils/base/error.hpp"

namespace stepprof::trace {

/// Which part of a trace is read, and how.
struct Query {
    Selection selection = {};
    Range window = {};       ///< Since the run began, on the first node's clock as it was recorded.
    bool compensate = false; ///< Takes the cost of recording out of the times.
};

/// The selected part of a segment. Times are on the first node's clock.
struct Piece {
    std::size_t file = 0;
    model::Segment segment;
    Nanoseconds begin = 0;
    Nanoseconds end = 0;
    std::int32_t interval = 0; ///< A position in Trace::intervals().
};

struct Thread {
    model::ThreadKey key;
    std::string node;
    std::vector<Piece> pieces; ///< In order.
};

/// The run is sound, but has no trace or none that the query selects.
class NothingTraced : public Error {
public:
    using Error::Error;
};

/// Whether a run has a folder for a trace, which comes with its first file.
bool has_trace(const analysis::Run& run);

/// The selected part of a run's trace, as it stood when it was opened. It holds no events; merge()
/// reads them, as often as it is called. Not thread-safe.
class Trace {
public:
    /// Reads every selected segment once, so that damage is found before anything is shown. Throws
    /// NothingTraced, or what `on_damage` throws.
    Trace(const analysis::Run& run, Query query, const analysis::OnDamage& on_damage);

    [[nodiscard]] const Query& query() const { return query_; }
    [[nodiscard]] const std::vector<Thread>& threads() const { return threads_; } ///< By key.
    [[nodiscard]] const std::vector<Interval>& intervals() const { return intervals_; }
    [[nodiscard]] const std::vector<model::Path>& paths() const { return files_.paths().all(); }
    [[nodiscard]] const std::vector<model::Site>& sites() const { return files_.sites(); }
    [[nodiscard]] const Census& census() const { return census_; }
    [[nodiscard]] Routine routine(PathId path) const { return item(routines_, path); }
    [[nodiscard]] Rank rank_of(ThreadId id) const { return item(threads_, id).key.owner.rank; }

    [[nodiscard]] Rank ranks() const { return ranks_; } ///< In the whole job, traced or not.
    [[nodiscard]] bool is_running() const { return running_; }
    [[nodiscard]] Nanoseconds started_unix() const { return files_.header(0).started_unix; }
    [[nodiscard]] Nanoseconds begin() const; ///< No event is earlier, however it is corrected.

    /// The events of a piece, which begin and end with no region open.
    [[nodiscard]] std::vector<Event> read(const Piece& piece) const;

private:
    using Pieces = std::map<model::ThreadKey, std::vector<Piece>>;

    Trace(const analysis::Run& run, Query query, const analysis::OnDamage& on_damage, Pieces found);

    void select(Pieces& found, const IntervalLabels& labels);
    void take_census(Pieces& selected, const analysis::OnDamage& on_damage);
    [[nodiscard]] Nanoseconds offset_of(const Piece& piece) const;

    Query query_;
    bool running_;
    Files files_;
    ClockOffsets offsets_;
    Rank ranks_ = 0;
    std::vector<Thread> threads_;
    std::vector<Interval> intervals_;
    std::vector<Routine> routines_;
    Census census_;
};

} // namespace stepprof::trace
