#pragma once

#include "analysis/signature/signature.hpp"
#include "dump/model/snapshot.hpp"
#include "utils/base/selection.hpp"

#include <set>

namespace stepprof::signature {

struct Source {
    Selection selection = {};
    /// The user value that declares work. Without a name it is the first that is called flops or
    /// work.
    std::optional<std::string> work = {};
    /// A counter of nanoseconds that takes the wall clock's place in Signature::busy.
    std::optional<std::string> clock = {};
    bool by_region = false;
};

/// Turns the snapshots of a run's intervals, taken in order, into signatures.
class Reader {
public:
    explicit Reader(Source source) : source_{std::move(source)} {}

    /// Returns the earlier intervals, to which nothing more can come.
    std::vector<Interval> add(const model::Snapshot& snapshot);

    /// Returns the intervals that it still holds.
    std::vector<Interval> flush();

    /// The value that is counted as work, once it has been met.
    [[nodiscard]] const std::optional<std::string>& work() const { return work_; }

    // These throw an Error with the nearest match if it has not met what the source names.
    void require_work() const;
    void require_clock() const;

    /// The names that it has met, without the values that the recording of I/O makes.
    [[nodiscard]] const std::set<std::string>& values() const { return values_; }
    [[nodiscard]] const std::vector<std::string>& regions() const { return regions_; }

private:
    struct Target {
        Interval* interval = nullptr;
        Signature* signature = nullptr;
    };
    using Targets = std::map<model::ProcessKey, Target>;

    Targets enter(const model::Snapshot& snapshot);
    std::size_t position_of(const std::string& region);
    void add_calls(const model::Snapshot& snapshot, const Targets& targets);
    void add_effort(const model::Snapshot& snapshot, const Targets& targets) const;
    void add_values(const model::Snapshot& snapshot, const Targets& targets);
    static void add_traffic(const model::Snapshot& snapshot, const Targets& targets);
    std::vector<Interval> take_before(std::int64_t index);

    Source source_;
    std::map<std::int64_t, Interval> pending_;
    std::optional<std::string> work_;
    std::set<std::string> values_;
    std::set<std::string> counters_;
    std::vector<std::string> regions_;
    std::map<std::string, std::size_t> region_positions_;
};

} // namespace stepprof::signature
