// Members can have equal totals and still wait for each other: one is slow in this region and
// another in that, the straggler changes, or they work in turn.

#include "analysis/diagnosis/losses/inquiry.hpp"
#include "utils/base/units.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::diagnosis {
namespace {

/// Most of the waiting that is left has to fit an explanation which nothing else supports.
constexpr double kLeastFit = 0.7;

/// Members that are above the mean in the path are to blame.
void add_loss(Inquiry& inquiry, PathId path, Time loss, std::map<ThreadKey, double> weights = {}) {
    if (weights.empty()) {
        constexpr double nearly = 0.75;
        const Time mean = inquiry.loads.mean_in(path);
        const Time least = mean + nearly * (inquiry.loads.most_in(path) - mean);
        weights = inquiry.times_in(path);
        std::erase_if(weights, [least](const auto& member) { return member.second < least; });
    }
    Account parts;
    parts.charge({path, {}, false, loss}, weights);
    Excess& excess = inquiry.paths.at(path).excess;
    for (const Charge& part : parts.charges) {
        excess.loss += part.time;
        excess.blame[part.worker] += part.time;
    }
}

/// The share of the waiting that is in point-to-point calls, on the rank where that is most.
double share_of_messages(const Inquiry& inquiry) {
    const Totals& totals = inquiry.run.totals;
    double most = 0;
    for (const ThreadKey& member : inquiry.crew.members) {
        Nanoseconds in_messages = 0;
        Nanoseconds in_mpi = 0;
        for (PathId path = 1; path < totals.size(); ++path) {
            const Nanoseconds time =
                totals.role(path) == Role::Mpi ? totals.threads.at(member)[path].time : 0;
            in_mpi += time;
            in_messages += totals.paths[path].category == Category::MpiPointToPoint ? time : 0;
        }
        most = std::max(most, ratio(in_messages, in_mpi));
    }
    return most;
}

/// What the critical path spends in a region beyond the mean. It passes a region more often than
/// any one rank does only if the ranks run that in turn.
void claim_by_trace(Inquiry& inquiry, const Traced& traced) {
    const Totals& totals = inquiry.run.totals;
    const double scale = static_cast<Time>(totals.elapsed) / traced.span;
    std::map<PathId, std::pair<Time, const Passage*>> wanted;
    Time all = 0;
    for (const auto& [path, uneven] : inquiry.paths) {
        if (const auto found = traced.passages.find(totals.paths.names(path));
            found != traced.passages.end()) {
            const Passage& passage = found->second;
            const Time more = (passage.critical - passage.mean) * scale - uneven.excess.loss;
            if (more > 0 && passage.critical > (1 + inquiry.thresholds.moving) * passage.mean) {
                wanted[path] = {more, &passage};
                all += more;
            }
        }
    }
    const double granted = all > 0 ? inquiry.claim(all) / all : 0;
    for (const auto& [path, want] : wanted) {
        constexpr double more_often = 1.3;
        const auto& [more, passage] = want;
        Uneven& uneven = inquiry.paths.at(path);
        const bool in_turn = path != model::kEmptyPath
                                 ? ratio(passage->critical_calls, passage->most_calls) > more_often
                                 : share_of_messages(inquiry) > kLeastFit;
        if (in_turn && uneven.members.size() > 1) {
            uneven.in_turn = granted * more;
            continue;
        }
        std::map<ThreadKey, double> weights;
        for (const auto& [member, time] : inquiry.times_in(path)) {
            const auto critical = passage->ranks.find(member.owner.rank);
            weights[member] = critical != passage->ranks.end() ? critical->second : 0;
        }
        uneven.excess.most = std::max(uneven.excess.most, passage->critical * scale);
        add_loss(inquiry, path, granted * more, weights);
    }
}

/// If the waiting is far less than the regions' differences, then most of those cancel, as between
/// ranks that do different jobs side by side, and it cannot be told which do not.
void claim_by_regions(Inquiry& inquiry) {
    Time all = 0;
    for (const auto& [path, uneven] : inquiry.paths) {
        all += inquiry.is_uneven(uneven) ? uneven.excess.latent : 0;
    }
    if (all == 0 || inquiry.left < kLeastFit * all) {
        return;
    }
    const double granted = std::min(1.0, inquiry.left / all);
    // Whether those who do different jobs take turns shows only in who sends to whom.
    const bool knows_peers = inquiry.crew.of_threads || inquiry.run.totals.knows_peers();
    for (auto& [path, uneven] : inquiry.paths) {
        if (inquiry.is_uneven(uneven) &&
            (knows_peers || uneven.members.size() == inquiry.crew.members.size())) {
            inquiry.claim(granted * uneven.excess.latent);
            uneven.is_inferred = granted * uneven.excess.latent > uneven.excess.loss;
            add_loss(inquiry, path, granted * uneven.excess.latent);
        }
    }
}

/// Among many ranks, some region would fit any waiting, so there has to be a sign of a chain: a
/// rank waits for one sender, and either others do so far less, as its head, or every call waits,
/// as in a ring. Noise makes all wait alike, and only now and then.
bool has_sign_of_chain(const Inquiry& inquiry) {
    constexpr double some = 0.25;
    const Totals& totals = inquiry.run.totals;
    Time most = 0;
    Time least = std::numeric_limits<Time>::max();
    Time steady = 0;
    for (const ThreadKey& member : inquiry.crew.members) {
        Time waits = 0;
        for (PathId call = 1; call < totals.size(); ++call) {
            const auto exchange = totals.exchanges.find({call, member.owner.rank});
            if (exchange != totals.exchanges.end() && exchange->second.sources.size() == 1) {
                const Cost cost = totals.threads.at(member)[call];
                waits += static_cast<Time>(cost.time);
                steady =
                    std::max(steady, static_cast<Time>(cost.calls) *
                                         static_cast<Time>(std::min(cost.shortest, cost.time)));
            }
        }
        most = std::max(most, waits);
        least = std::min(least, waits);
    }
    return totals.knows_peers() && most >= some * inquiry.left &&
           (least < some * most || steady >= some * most);
}

/// The path that fits best as a chain, in which each of its members waits for all the others.
std::optional<PathId> likeliest_chain(const Inquiry& inquiry) {
    std::pair<double, std::optional<PathId>> best{kLeastFit, std::nullopt};
    for (const auto& [path, uneven] : inquiry.paths) {
        const auto members = static_cast<double>(uneven.members.size());
        const Time each = inquiry.loads.mean_in(path) *
                          static_cast<double>(inquiry.crew.members.size()) / members;
        const Time loss = each * (members - 1);
        best = std::max(best, {std::min(loss, inquiry.left) / std::max(loss, inquiry.left), path});
    }
    return best.second;
}

/// The path whose calls differ most, by how much each member's take beyond the shortest.
std::pair<PathId, std::map<ThreadKey, double>> most_varied(const Inquiry& inquiry) {
    const Totals& totals = inquiry.run.totals;
    std::pair<PathId, std::map<ThreadKey, double>> best;
    Time most = kLeastFit * inquiry.left;
    for (const auto& [path, uneven] : inquiry.paths) {
        std::map<ThreadKey, double> beyond;
        Time all = 0;
        for (const auto& [member, time] : inquiry.times_in(path)) {
            const Cost cost = totals.threads.at(member)[path];
            if (cost.calls > totals.periods && cost.shortest != Cost{}.shortest) {
                const Time least = static_cast<Time>(cost.calls) * static_cast<Time>(cost.shortest);
                all += beyond[member] = std::max(0.0, time - least);
            }
        }
        if (all > most) {
            most = all;
            best = {path, std::move(beyond)};
        }
    }
    return best;
}

void claim_by_fit(Inquiry& inquiry) {
    const auto chain = !inquiry.crew.of_threads && has_sign_of_chain(inquiry)
                           ? likeliest_chain(inquiry)
                           : std::nullopt;
    if (chain) {
        inquiry.paths.at(*chain).in_turn = inquiry.claim(inquiry.left);
        inquiry.paths.at(*chain).is_inferred = true;
    } else if (const auto [path, beyond] = most_varied(inquiry); !beyond.empty()) {
        Uneven& uneven = inquiry.paths.at(path);
        uneven.is_inferred = true;
        uneven.excess.most += inquiry.left;
        add_loss(inquiry, path, inquiry.claim(inquiry.left), beyond);
    }
}

} // namespace

void claim_hidden_waits(Inquiry& inquiry) {
    if (inquiry.traced != nullptr && inquiry.traced->is_whole && inquiry.traced->span > 0) {
        claim_by_trace(inquiry, *inquiry.traced);
        // What is still left has been spent in kinds of wait that a trace does not show.
        if (2 * inquiry.traced->waits.time > inquiry.traced->waits.in_mpi) {
            return;
        }
    }
    if (!inquiry.run.totals.reduced.has_ranks()) {
        return;
    }
    claim_by_regions(inquiry);
    // Where a rank is left out of the crew, the wait may be for that one.
    const bool is_whole =
        inquiry.crew.of_threads || std::ssize(inquiry.crew.members) == inquiry.run.totals.ranks;
    if (inquiry.crew.waits_are_recorded && is_whole && inquiry.left > 0 &&
        inquiry.left >=
            inquiry.thresholds.unexplained * static_cast<Time>(inquiry.run.totals.elapsed)) {
        claim_by_fit(inquiry);
    }
}

} // namespace stepprof::diagnosis
