#pragma once

// Who sent what to whom, and from where MPI was called.

#include "analysis/query/reduced.hpp"
#include "dump/model/snapshot.hpp"
#include "utils/base/selection.hpp"

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace stepprof::analysis {

struct Volume {
    std::int64_t messages = 0;
    std::int64_t bytes = 0;

    Volume& operator+=(const Volume& more) {
        messages += more.messages;
        bytes += more.bytes;
        return *this;
    }
};

/// Sums over all ranks. Point-to-point messages are as their senders counted them.
struct Traffic {
    struct Pair {
        Rank from = 0;
        Rank to = 0; ///< May be kOutsideWorld.
        Volume volume;
    };

    /// Of `calls`, only the figures mean anything.
    struct SizedCalls {
        std::string routine;
        SizeClass size = kNoSize;
        model::Calls calls;
    };

    struct SiteCalls {
        std::string routine;
        model::Site site;
        model::Calls calls;
    };

    Rank ranks = 0;
    Volume total;
    Reduced reduced;
    std::vector<Pair> pairs; ///< By sender and receiver. A reduced run has none.
    std::map<SizeClass, Volume> sizes;
    std::vector<SizedCalls> calls; ///< By routine and size.
    std::vector<SiteCalls> sites;  ///< The most time first.
};

/// Takes the intervals of a run, in any order.
class TrafficBuilder {
public:
    explicit TrafficBuilder(Selection selection) : selection_{std::move(selection)} {}

    void add(const model::Snapshot& snapshot);
    [[nodiscard]] Traffic finish() &&;

private:
    Selection selection_;
    Traffic traffic_;
    std::map<std::pair<Rank, Rank>, Volume> pairs_;
    std::map<std::pair<std::string, SizeClass>, model::Calls> calls_;
    /// By routine and place. A compiler may make several calls out of one line.
    std::map<std::tuple<std::string, std::string, std::int64_t>, Traffic::SiteCalls> sites_;
};

/// The `count` pairs with the most bytes, the most first.
std::vector<Traffic::Pair> top_pairs(const Traffic& traffic, std::size_t count);

} // namespace stepprof::analysis
