#pragma once

#include "analysis/query/overview.hpp"
#include "analysis/query/profile.hpp"
#include "analysis/query/sampled_rows.hpp"
#include "analysis/run/run.hpp"

#include <map>

namespace stepprof::analysis {

/// Takes the snapshots of the query's series, in order.
class ProfileBuilder {
public:
    explicit ProfileBuilder(Query query);

    void add(const model::Snapshot& snapshot);
    [[nodiscard]] Profile finish() &&;

private:
    struct Accumulator {
        std::map<model::ThreadKey, ThreadSums> threads;
        std::map<model::ThreadKey, Nanoseconds> elapsed;
        std::map<std::string, model::Value> values;
        Trends trends;
        SampledRows sampled;
        std::int64_t resident = model::kNotMeasured;
    };

    /// Where the rows of one thread of one snapshot go.
    struct Destination {
        Accumulator* accumulator = nullptr;
        ThreadSums* thread = nullptr;
        bool in_a_step = false;
    };
    using Destinations = std::map<model::ThreadKey, Destination>;

    [[nodiscard]] Group group_of(const model::Process& process, std::int32_t thread) const;
    std::vector<std::size_t> counter_columns(const model::Snapshot& snapshot);
    Destinations destinations(const model::Snapshot& snapshot);
    static void add_other_tables(const model::Snapshot& snapshot,
                                 const Destinations& destination_of,
                                 const std::vector<model::PathId>& ids);
    void fill_rows(Section& section, Accumulator& accumulator);

    Profile profile_;
    std::map<Group, Accumulator> groups_;
    std::map<std::optional<std::string>, std::size_t> phase_order_;
    Trends all_steps_;
};

struct Reading {
    Overview overview;
    Profile profile;
};

/// Both in one pass over the files.
Reading read_run(const Run& run, const Query& query);

} // namespace stepprof::analysis
