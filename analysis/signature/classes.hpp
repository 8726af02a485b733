#pragma once

// The classes of a run's ranks and of its steps, and when those of the ranks changed.

#include "analysis/signature/clustering.hpp"
#include "analysis/signature/reader.hpp"
#include "analysis/signature/relevance.hpp"

#include <deque>

namespace stepprof::signature {

struct ClassQuery {
    Source source = {};
    double tolerance = 0.1;
    bool with_times = false; ///< Each region's time outside waits is a metric too.
    std::size_t window = 1;  ///< In steps.
    std::optional<std::size_t> increment = {}; ///< By default the windows do not overlap.
    bool with_epochs = true;
};

struct Window {
    std::string phase; ///< Of its first step.
    std::int64_t first_step = 0;
    std::int64_t last_step = 0;
};

struct Classification {
    Points points; ///< Per step.
    std::vector<Class> classes;
    Relevance relevance;
};

/// A span of windows over which the ranks keep their classes.
struct Epoch {
    Window span;
    std::vector<std::vector<Rank>> classes;
    std::optional<double> error_before; ///< Of the previous classes, in its first window.
    double error = 0;                   ///< Of its own there.
};

struct RunClasses {
    ClassQuery query;
    std::optional<std::string> work;
    std::set<std::string> values; ///< All that the run declares.
    std::int64_t steps = 0;
    std::vector<Rank> ranks;
    Classification of_ranks; ///< Over all that is selected.
    std::vector<Window> windows;
    Classification of_windows; ///< By the mean over the ranks. Empty without windows.
    std::vector<Epoch> epochs;
};

/// Takes the snapshots of a run's intervals, in order. Successive intervals with the same step are
/// one step. It holds one window of the ranks' signatures at a time.
class ClassesBuilder {
public:
    explicit ClassesBuilder(ClassQuery query);

    void add(const model::Snapshot& snapshot);

    /// It has no ranks if nothing is selected. Throws an Error if the run lacks the value that is
    /// to be its work.
    [[nodiscard]] RunClasses finish() &&;

private:
    void add_interval(Interval interval);
    void close_step();
    void follow_ranks(const Window& window, const RankSignatures& sums);
    [[nodiscard]] Points points(const std::vector<Signature>& signatures, std::size_t steps) const;

    RunClasses result_;
    Reader reader_;
    RankSignatures totals_;
    std::optional<Interval> step_; ///< That is being added up.
    std::deque<Interval> recent_;
    std::size_t whole_steps_ = 0;
    std::vector<Signature> window_sums_;
    std::vector<Rank> grouped_ranks_; ///< Whom the positions in `groups_` stand for.
    std::vector<Members> groups_;
    double settled_error_ = 0; ///< When the ranks were last clustered.
};

} // namespace stepprof::signature
