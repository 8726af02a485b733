// Uneven work in a region that all run is an imbalance. Work that only some do is named after what
// the others wait for meanwhile.

#include "analysis/diagnosis/losses/inquiry.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// A path that not every rank runs.
struct Solo {
    PathId path = model::kEmptyPath;
    std::map<ThreadKey, double> culprits;
    Time loss = 0;  ///< What sharing it among all would save.
    Time delay = 0; ///< How long it keeps the others waiting.
    bool is_inferred = false;
    std::optional<Hold> hold = {}; ///< Where they wait for a message, if they do.

    [[nodiscard]] std::vector<Rank> ranks() const {
        std::vector<Rank> result;
        result.reserve(culprits.size());
        for (const auto& [culprit, time] : culprits) {
            result.push_back(culprit.owner.rank);
        }
        return result;
    }
};

/// The number of ranks whose requests a rank answers with one call of the path each, or 0.
std::size_t clients_of(const Solo& solo, const Totals& totals) {
    constexpr double nearly = 0.75;
    const ThreadKey& server = solo.culprits.begin()->first;
    std::map<Rank, std::int64_t> requests;
    std::set<Rank> answered;
    for (const auto& [key, exchange] : totals.exchanges) {
        if (key.second == server.owner.rank) {
            for (const auto& [peer, messages] : exchange.sources) {
                requests[peer] += messages;
            }
            for (const auto& [peer, messages] : exchange.targets) {
                answered.insert(peer);
            }
        }
    }
    std::erase_if(requests,
                  [&answered](const auto& peer) { return !answered.contains(peer.first); });
    double all = 0;
    for (const auto& [peer, messages] : requests) {
        all += static_cast<double>(messages);
    }
    const auto calls = static_cast<double>(totals.threads.at(server)[solo.path].calls);
    const bool serves = solo.culprits.size() == 1 && requests.size() > 1 && calls >= nearly * all &&
                        nearly * calls <= all;
    return serves ? requests.size() : 0;
}

/// When a late sender's victim goes on to work of its own, the sender waits in its turn. That is
/// the same fault seen from the other side.
bool is_echo(const Solo& solo, const std::vector<Solo>& all) {
    constexpr double comparable = 2.5;
    const std::vector<Rank> ranks = solo.ranks();
    return std::any_of(all.begin(), all.end(), [&](const Solo& other) {
        return other.hold && comparable * other.delay >= solo.delay &&
               std::includes(other.hold->object.ranks.begin(), other.hold->object.ranks.end(),
                             ranks.begin(), ranks.end());
    });
}

void charge_solo_ranks(std::vector<Solo> solos, const Inquiry& inquiry, WaitingLosses& losses) {
    std::map<std::vector<Rank>, std::vector<Hold>> holds;
    for (Solo& solo : solos) {
        const auto [known, is_new] = holds.try_emplace(solo.ranks());
        if (is_new) {
            known->second = holds_by(known->first, inquiry.run, inquiry.traced);
        }
        const auto hold = std::find_if(known->second.begin(), known->second.end(), [&](auto& one) {
            return one.side != Hold::Side::Meeting && 2 * one.object.time >= solo.delay;
        });
        // Without the peers of messages, it is not known that a whole group is waited for.
        const bool is_plain = solo.culprits.size() == 1 || inquiry.run.totals.knows_peers();
        solo.hold = is_plain && hold != known->second.end() ? std::optional{*hold} : std::nullopt;
    }
    for (const Solo& solo : solos) {
        Charge charge{solo.path, {}, false, solo.loss, Manner::Plain, solo.is_inferred};
        if (const std::size_t clients = clients_of(solo, inquiry.run.totals)) {
            // Without the queue, each client would still wait for its own request.
            const Time own = solo.culprits.begin()->second / static_cast<double>(clients);
            charge.time = solo.delay - own;
            charge.manner = Manner::Server;
            losses.serialization.charge(charge, solo.culprits);
        } else if (solo.hold) {
            charge.time = std::min(solo.delay, solo.hold->object.time);
            (solo.hold->side == Hold::Side::Data ? losses.late_sender : losses.late_receiver)
                .charge(charge, solo.culprits);
        } else if (!is_echo(solo, solos)) {
            (solo.culprits.size() == 1 ? losses.serialization : losses.imbalance)
                .charge(charge, solo.culprits);
        }
    }
}

/// A region that one thread has to itself may open a team whose workers record nothing.
void charge_solo_threads(const std::vector<Solo>& solos, const Inquiry& inquiry,
                         WaitingLosses& losses) {
    const std::vector<Time>& presumed = inquiry.loads.presumed;
    for (const Solo& solo : solos) {
        const bool are_seen_idle =
            inquiry.crew.waits_are_recorded ||
            2 * *std::max_element(presumed.begin(), presumed.end()) >= solo.delay;
        Account& certain = solo.culprits.size() == 1 ? losses.serialization : losses.imbalance;
        (are_seen_idle ? certain : losses.maybe_serial)
            .charge({solo.path, {}, true, solo.loss * weight_of(inquiry.crew, inquiry.run.totals)},
                    solo.culprits);
    }
}

} // namespace

void charge_paths(const Inquiry& inquiry, WaitingLosses& losses) {
    const bool is_thread = inquiry.crew.of_threads;
    const double weight = weight_of(inquiry.crew, inquiry.run.totals);
    std::vector<Solo> solos;
    for (const auto& [path, uneven] : inquiry.paths) {
        const Excess& excess = uneven.excess;
        losses.serialization.charge(
            {path, {}, is_thread, uneven.in_turn * weight, Manner::Chain, uneven.is_inferred},
            inquiry.times_in(path));
        const Time gap = excess.most - excess.mean;
        if (excess.loss <= 0 || gap <= 0 || !inquiry.is_uneven(uneven)) {
            continue;
        }
        // The gap has two parts: from the mean of all to that of those who run it, and on to the
        // most. The larger one names the fault.
        const double running = static_cast<double>(uneven.members.size()) /
                               static_cast<double>(inquiry.crew.members.size());
        const Time their_mean = excess.mean / running;
        if (their_mean - excess.mean > excess.most - their_mean) {
            solos.push_back({path, inquiry.times_in(path), excess.loss,
                             excess.loss * excess.most / gap, uneven.is_inferred});
        } else {
            const Manner manner = 2 * uneven.lasting < gap ? Manner::Moving : Manner::Plain;
            // If the busiest of each period has all of the work, they take turns to do it alone.
            constexpr double nearly_all = 0.95;
            const bool is_alone =
                manner == Manner::Moving &&
                excess.most >=
                    nearly_all * excess.mean * static_cast<double>(inquiry.crew.members.size());
            (is_alone ? losses.serialization : losses.imbalance)
                .charge({path, {}, is_thread, excess.loss * weight, manner, uneven.is_inferred},
                        excess.blame);
        }
    }
    is_thread ? charge_solo_threads(solos, inquiry, losses)
              : charge_solo_ranks(std::move(solos), inquiry, losses);
}

} // namespace stepprof::diagnosis
