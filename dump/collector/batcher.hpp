#pragma once

#include "dump/collector/slice.hpp"

#include <functional>
#include <map>
#include <optional>

namespace stepprof::collector {

/// The slices of one series that share an index, which become one file.
struct Batch {
    std::int64_t index = 0;
    /// 0 for the first file of an index. Stragglers' files count up from 1 through the run.
    std::int64_t part = 0;
    std::vector<Slice> slices;
};

/// Holds the slices of one series back until the node's other ranks have caught up, so that there
/// is one file per node and index. It only keeps books: the caller passes in the time.
class Batcher {
public:
    /// How long an index waits for the next of its slices, and how long for all of them.
    static constexpr Nanoseconds kGrace = 2 * kSecond;
    static constexpr Nanoseconds kLongestWait = 3 * kGrace;

    /// Whether a rank of this node has yet to deliver an index.
    using Awaited = std::function<bool(std::int64_t index)>;

    /// With `merge`, a slice absorbs the previous one of its process if that is still here, which
    /// bounds the memory while the file system is behind.
    void add(Slice slice, Nanoseconds now, bool merge);

    /// Ends the wait for the indices up to `index` by `deadline`.
    void hurry(std::int64_t index, Nanoseconds deadline);

    /// The lowest batch, if it has nothing more to wait for.
    std::optional<Batch> take_ready(Nanoseconds now, const Awaited& awaited);

    /// When the lowest batch stops waiting. Nothing if there is none.
    [[nodiscard]] std::optional<Nanoseconds> deadline() const;

private:
    struct Waiting {
        Nanoseconds limit; ///< Past which new slices do not put off the deadline.
        Nanoseconds deadline;
        std::vector<Slice> slices;
    };

    std::map<std::int64_t, Waiting> waiting_;
    std::int64_t highest_taken_ = -1;
    std::int64_t late_parts_ = 0;
};

} // namespace stepprof::collector
