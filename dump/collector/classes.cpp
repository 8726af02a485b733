#include "dump/collector/classes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace stepprof::collector {
namespace {

using Positions = std::vector<std::size_t>;

Behaviour mean_of(const std::vector<Behaviour>& ranks, const Positions& members) {
    Behaviour mean = ranks[members.front()];
    for (const auto column : {&Behaviour::times, &Behaviour::counts}) {
        std::vector<double>& sums = mean.*column;
        for (std::size_t i = 1; i < members.size(); ++i) {
            std::transform(sums.begin(), sums.end(), (ranks[members[i]].*column).begin(),
                           sums.begin(), std::plus{});
        }
        for (double& sum : sums) {
            sum /= static_cast<double>(members.size());
        }
    }
    return mean;
}

double error_of(const Behaviour& rank, const Behaviour& centre) {
    return std::inner_product(rank.times.begin(), rank.times.end(), centre.times.begin(), 0.0,
                              std::plus{},
                              [](double own, double mean) { return std::abs(own - mean); });
}

bool fits(const Behaviour& rank, const Behaviour& centre, double tolerance) {
    const auto is_near = [=](double own, double mean) {
        return std::abs(own - mean) <= tolerance * mean;
    };
    return std::equal(rank.counts.begin(), rank.counts.end(), centre.counts.begin(), is_near) &&
           error_of(rank, centre) <=
               tolerance * std::accumulate(rank.times.begin(), rank.times.end(), 0.0);
}

/// A class from among `unplaced`, which starts from the first of them.
Positions next_class(const std::vector<Behaviour>& ranks, const Positions& unplaced,
                     double tolerance) {
    const auto near = [&](const Positions& candidates, const Behaviour& centre) {
        Positions found;
        std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(found),
                     [&](std::size_t rank) { return fits(ranks[rank], centre, tolerance); });
        return found;
    };
    // The first may lie at the edge of its class, and the mean of its neighbours is further in.
    Positions members = near(unplaced, ranks[unplaced.front()]);
    for (int round = 0; round < 2 && members.size() > 1; ++round) {
        members = near(unplaced, mean_of(ranks, members));
    }
    // The mean moves as members leave, so they are looked at until all that are left fit.
    for (std::size_t before = 0; members.size() > 1 && members.size() != before;) {
        before = members.size();
        members = near(members, mean_of(ranks, members));
    }
    return members.empty() ? Positions{unplaced.front()} : members;
}

RankClass class_of(const std::vector<Behaviour>& ranks, Positions members) {
    const Behaviour mean = mean_of(ranks, members);
    std::vector<double> errors;
    errors.reserve(members.size());
    for (const std::size_t member : members) {
        errors.push_back(error_of(ranks[member], mean));
    }
    const auto nearest = std::min_element(errors.begin(), errors.end()) - errors.begin();
    const std::size_t representative = members[static_cast<std::size_t>(nearest)];
    return {std::move(members), representative, std::move(errors)};
}

} // namespace

std::vector<RankClass> classify(const std::vector<Behaviour>& ranks, double tolerance) {
    Positions unplaced(ranks.size());
    std::iota(unplaced.begin(), unplaced.end(), 0);
    std::vector<RankClass> classes;
    while (!unplaced.empty()) {
        const Positions& members =
            classes.emplace_back(class_of(ranks, next_class(ranks, unplaced, tolerance))).members;
        std::erase_if(unplaced, [&members](std::size_t rank) {
            return std::binary_search(members.begin(), members.end(), rank);
        });
    }
    return classes;
}

} // namespace stepprof::collector
