#pragma once

#include "dump/model/snapshot.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace stepprof::analysis {

/// One interval or tick, over all the nodes that have published it.
struct Period {
    model::Series series = model::Series::Interval;
    std::int64_t index = 0;
    std::vector<std::filesystem::path> files;
    std::vector<model::Snapshot> snapshots;
    std::vector<Rank> missing_ranks;
    /// The period after the previous one that was given out, if no file has accounted for it.
    std::optional<std::int64_t> absent_since;

    /// Below `index` if a rank has earlier periods merged into this one.
    [[nodiscard]] std::int64_t first_index() const;

    /// The first process that ended the period by a dump, which gives its phase and step.
    [[nodiscard]] const model::Process* label() const;
};

/// Puts the files of one series, which may come late and out of order, into periods that come once
/// each and in order. It only keeps books: the caller reads the files and passes in the time.
class Follower {
public:
    /// A period waits for its missing ranks until `timeout` after its first file.
    explicit Follower(Nanoseconds timeout) : timeout_{timeout} {}

    /// Returns false if the snapshot's period has been given out already.
    bool add(const std::filesystem::path& file, model::Snapshot snapshot, Nanoseconds now);

    /// The next period, if all its ranks are in or have ended, its time is up, or the run is over.
    std::optional<Period> next(Nanoseconds now, bool run_is_over);

    struct Wait {
        std::int64_t index = 0;
        Nanoseconds since = 0;
        std::vector<Rank> ranks;
    };

    /// What holds up the next period, if any of its files has come.
    [[nodiscard]] std::optional<Wait> wait() const;

private:
    struct Waiting {
        Period period;
        Nanoseconds since = 0;
    };

    /// The periods that a rank's first process has published.
    struct Coverage {
        std::map<std::int64_t, std::int64_t> spans; ///< From the first index to the last.

        /// Whether there is no gap from `first` to `last`.
        [[nodiscard]] bool covers(std::int64_t first, std::int64_t last) const;
    };

    [[nodiscard]] std::vector<Rank> ranks_without(std::int64_t first, std::int64_t last) const;

    Nanoseconds timeout_;
    Rank ranks_ = 0;
    std::int64_t next_index_ = 0;
    std::map<Rank, Coverage> coverage_;
    std::map<std::int64_t, Waiting> waiting_;
};

} // namespace stepprof::analysis
