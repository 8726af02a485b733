#pragma once

#include "analysis/trace/timeline.hpp"

#include <map>

namespace stepprof::trace {

/// Follows which ranks are busy in which routines, for the utilisation, the grid and NCPU.
class LoadBuilder {
public:
    /// `busy` has each path's busy time, by which the routines are chosen.
    LoadBuilder(const Trace& trace, const Summary& span, const std::vector<double>& busy,
                const TimelineLimits& limits);

    /// Takes the events of a merge, each with what its thread does next.
    void add(const Event& event, const Links& links, Activity activity);

    [[nodiscard]] Timeline::Load finish() &&;

private:
    struct RankState {
        /// How many of its threads are busy in each routine that has any.
        std::map<std::size_t, std::int64_t> threads_in;
        std::int64_t busy_threads = 0;
        std::int64_t pending = 0;
        Nanoseconds since = 0;
    };

    void choose_routines(const std::vector<double>& busy, std::size_t most);
    void pass_time(Nanoseconds until);
    void pass_time(std::size_t rank, Nanoseconds until);
    void weigh(const RankState& rank, std::int64_t sign);

    const Trace* trace_;
    Timeline::Load load_;
    std::vector<std::size_t> routine_of_; ///< For each path.
    std::map<Rank, std::size_t> rank_positions_;
    std::vector<RankState> ranks_;
    std::vector<std::optional<std::size_t>> busy_in_; ///< Each thread's routine.

    Nanoseconds since_;
    std::int64_t busy_ranks_ = 0;
    std::map<std::size_t, std::int64_t> weights_; ///< The shares of ranks in each busy routine.
    std::vector<std::vector<double>> ncpu_;
};

} // namespace stepprof::trace
