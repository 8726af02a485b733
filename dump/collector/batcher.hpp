#pragma once

#include "dump/collector/slice.hpp"

#include <functional>
#include <map>
#include <optional>
#include <set>

namespace stepprof::collector {

/// The slices of one series that share an index, which become one file.
struct Batch {
    std::int64_t index = 0;
    /// 0 for the first file of an index. Stragglers' files count up from 1 through the run.
    std::int64_t part = 0;
    std::vector<Slice> slices;
};

/// Holds the slices of one series back until the node's other ranks have caught up, so that there
/// is one file per node and index, and until the file system is ready for them. It bounds the delay
/// and the memory by merging neighbours. It only keeps books: the caller passes in the time.
class Batcher {
public:
    /// How long an index waits for the next of its slices, and how long for all of them.
    static constexpr Nanoseconds kGrace = 2 * kSecond;
    static constexpr Nanoseconds kLongestWait = 3 * kGrace;

    /// A slice that has waited this long for the file system is merged with its like.
    static constexpr Nanoseconds kLongestLag = 20 * kSecond;

    /// Whether a rank of this node has yet to deliver an index.
    using Awaited = std::function<bool(std::int64_t index)>;

    /// Past `most_bytes`, a new slice absorbs the previous one of its process.
    explicit Batcher(std::size_t most_bytes = std::size_t{256} << 20U) : most_bytes_{most_bytes} {}

    void add(Slice slice, Nanoseconds now);

    /// Ends the wait for the indices up to `index` by `deadline`.
    void hurry(std::int64_t index, Nanoseconds deadline);

    /// What has lagged for too long, with one slice for each process. If there is nothing of the
    /// kind, the lowest batch, provided that it has nothing more to wait for.
    std::vector<Batch> take_ready(Nanoseconds now, const Awaited& awaited);

    /// When the lowest batch stops waiting. Nothing if there is none.
    [[nodiscard]] std::optional<Nanoseconds> deadline() const;

private:
    struct Waiting {
        Nanoseconds since;
        Nanoseconds limit; ///< Past which new slices do not put off the deadline.
        Nanoseconds deadline;
        std::vector<Slice> slices;
    };

    std::optional<Slice> take_previous(const model::Process& process);
    std::vector<Batch> take_merged(std::int64_t last_index);

    std::size_t most_bytes_;
    std::size_t bytes_ = 0;
    std::map<std::int64_t, Waiting> waiting_;
    std::set<std::pair<Nanoseconds, std::int64_t>> by_age_; ///< The `since` and the index of each.
    std::int64_t highest_taken_ = -1;
    std::int64_t late_parts_ = 0;
};

} // namespace stepprof::collector
