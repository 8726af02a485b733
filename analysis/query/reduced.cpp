#include "analysis/query/reduced.hpp"

#include "dump/model/words.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stepprof::analysis {

void Reduced::add(const model::Snapshot& snapshot) {
    kind = std::max(kind, snapshot.reduction());
    for (const model::PoolMember& member : snapshot.members) {
        ++members;
        pools += member.key == member.pool() ? 1 : 0;
        if (member.reduction == Reduction::Classes) {
            const bool bounded = member.error != model::kNotMeasured;
            error = std::max(error, bounded ? ratio(member.error, member.thread_time) : 1);
        }
    }
}

void Reduced::add(const Reduced& other) {
    kind = std::max(kind, other.kind);
    members += other.members;
    pools += other.pools;
    error = std::max(error, other.error);
}

std::optional<std::string> Reduced::description() const {
    if (kind == Reduction::Nodes) {
        return "reduced to each node's statistics: totals are exact, and no rank has figures of "
               "its own";
    }
    if (kind == Reduction::Classes) {
        return fmt::format(
            "reduced to classes of {:.1f} ranks on average: totals are exact, and a rank's figures "
            "are its class's mean, {}",
            ratio(members, pools),
            error < 1 ? fmt::format("which misplaces at most {:.1f}% of its time",
                                    std::ceil(1000 * error) / 10)
                      : "which in some interval may be far from its own");
    }
    return std::nullopt;
}

void require_ranks(const model::Snapshot& snapshot, std::string_view purpose) {
    if (snapshot.reduction() == Reduction::Nodes) {
        throw Error{fmt::format("{} needs each rank's figures, and the run has only each node's; "
                                "record with --reduce classes, or without --reduce",
                                purpose)};
    }
}

void require_whole_pools(const model::Snapshot& snapshot, const Selection& selection,
                         Reduction from) {
    if (selection.ranks.empty() || snapshot.reduction() < from) {
        return;
    }
    for (const model::PoolMember& member : snapshot.members) {
        if (selection.has_rank(member.key.rank) == selection.has_rank(member.representative)) {
            continue;
        }
        std::vector<Rank> ranks;
        for (const model::PoolMember& other : snapshot.members) {
            if (other.pool() == member.pool()) {
                ranks.push_back(other.key.rank);
            }
        }
        throw Error{fmt::format("--ranks: the run was recorded with --reduce {}, and has only the "
                                "sum of ranks {}; select all of them or none",
                                model::word_for(member.reduction),
                                elided(format_ranks(ranks), 60))};
    }
}

} // namespace stepprof::analysis
