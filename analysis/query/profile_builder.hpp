#pragma once

#include "analysis/query/overview.hpp"
#include "analysis/query/pooled_ranks.hpp"
#include "analysis/query/section_sums.hpp"
#include "analysis/run/run.hpp"

#include <map>
#include <span>

namespace stepprof::analysis {

/// Takes the snapshots of the query's series, in order. Or it takes the builders of a run's parts,
/// as analysis/run/parts.hpp lays them out, and then holds only one bundle's ranks at a time.
class ProfileBuilder {
public:
    /// What it is given snapshots of.
    enum class Scope { Run, Bundle, PartOfBundle };

    explicit ProfileBuilder(Query query, Scope scope = Scope::Run);

    void add(const model::Snapshot& snapshot);

    /// For the bytes of a builder that has the same query, and a scope other than Run.
    void add_part(std::string_view bytes);
    [[nodiscard]] std::string to_bytes() const;

    /// Nothing more may come for the ranks so far.
    void close_ranks();

    [[nodiscard]] Profile finish() &&;

private:
    /// Where the rows of one thread of one snapshot go.
    struct Destination {
        SectionSums* section = nullptr;
        ThreadSums* thread = nullptr;
        StepTimes* step = nullptr; ///< Null unless a dump has ended its period.
    };
    using Destinations = std::map<model::ThreadKey, Destination>;
    using Steps = std::map<std::pair<SectionSums*, std::int64_t>, StepTimes>;
    /// The interval in which a phase first came, and then the order of coming.
    using Appearances = std::map<std::optional<std::string>, std::pair<std::int64_t, std::size_t>>;

    [[nodiscard]] Group group_of(const model::Process& process, std::int32_t thread) const;
    SectionSums& sums_of(const Group& group);
    Renumbering adopt(const std::vector<model::Path>& paths,
                      const std::vector<std::string>& counters);
    Destinations destinations(const model::Snapshot& snapshot, Steps& steps);
    void add_samples(std::span<const model::Sample> samples, SampleSums ThreadSums::*sums,
                     const Destinations& destination_of, const Renumbering& ids);
    void add_to_step(StepTimes& step, model::PathId path, Nanoseconds time);
    static void add_other_tables(const model::Snapshot& snapshot,
                                 const Destinations& destination_of, const Renumbering& ids);

    Scope scope_;
    Profile profile_;
    std::map<Group, SectionSums> groups_;
    Appearances phases_;
    std::size_t appearances_ = 0;
    std::map<std::int64_t, std::int64_t> step_of_interval_;
    std::vector<std::size_t> latest_in_step_; ///< For each path, where it last went in a StepTimes.
    PooledRanks pooled_;
};

struct Reading {
    Overview overview;
    Profile profile;
};

/// Both in one pass over the files, which the run's crew shares.
Reading read_run(const Run& run, const Query& query);

/// The same without a profile.
Overview survey_run(const Run& run, model::Series series = model::Series::Interval);

/// What those two have their workers do.
std::string read_part_of_run(std::string_view task);

} // namespace stepprof::analysis
