#pragma once

#include "analysis/query/profile.hpp"
#include "analysis/query/thread_sums.hpp"

#include <functional>
#include <map>

namespace stepprof::analysis {

/// A profile of a reduced run is built from shares of pools. This replaces what it then says of
/// single ranks: by the collectors' own statistics where those cover a section, and otherwise by a
/// mark that it is not known, or how well. It does nothing to any other profile.
class PooledRanks {
public:
    using GroupOf = std::function<Group(const model::Process& process, std::int32_t thread)>;

    /// Throws an Error if the snapshot cannot answer the profile's query.
    void add(const model::Snapshot& snapshot, Profile& profile, const GroupOf& group_of);

    /// For other ranks, or later periods of those that are not closed.
    void add(const PooledRanks& other, const Renumbering& ids);

    /// Nothing more may come for the ranks so far.
    void close_ranks();

    /// For when the ranks are closed, and the profile has its rows.
    void correct(Profile& profile) const;

    friend auto fields_of(Either<PooledRanks> auto& pooled) {
        auto& [sections] = pooled;
        return std::tie(sections);
    }

private:
    /// The statistics of some pools, over one extent.
    struct Statistics {
        std::int64_t members = 0;
        std::map<model::PathId, TimeSpread> paths;

        void add(const Statistics& other, const Renumbering& ids);

        friend auto fields_of(Either<Statistics> auto& statistics) {
            auto& [count, spreads] = statistics;
            return std::tie(count, spreads);
        }
    };

    struct RankSums {
        Nanoseconds elapsed = 0;
        Nanoseconds error = 0;

        void raise_to(const RankSums& other);
    };

    /// What has gone into one section.
    struct Parts {
        std::int64_t members = 0; ///< Each process counts once for each period.
        bool shared = false;      ///< Some of its rows are shares.
        bool further_processes = false;
        /// The errors of the members whose pools it has only in part, if there are any.
        std::optional<Nanoseconds> split_error;
        std::map<Rank, RankSums> ranks; ///< Those that are not closed.
        RankSums most;                  ///< The largest figures of those that are.
        Statistics periods;
        Statistics lives;

        friend auto fields_of(Either<Parts> auto& parts) {
            auto& [count, has_shares, further, error, open, closed, of_periods, of_lives] = parts;
            return std::tie(count, has_shares, further, error, open, closed, of_periods, of_lives);
        }
    };

    struct Presence {
        const model::PoolMember* member;
        Parts* parts;
    };

    static void add_pool(const std::vector<Presence>& pool, bool ranks_apart);
    [[nodiscard]] static const Statistics* statistics_for(const Section& section,
                                                          const Parts& parts, const Query& query);
    static void correct(Section& section, const Parts& parts, const Profile& profile);

    std::map<Group, Parts> sections_;
};

} // namespace stepprof::analysis
