#include "utils/cli/remote.hpp"

#include "analysis/query/answers.hpp"
#include "dump/model/control_folder.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/run_directory.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"

#include <algorithm>
#include <csignal>
#include <functional>

#include <sys/stat.h>
#include <unistd.h>

namespace stepprof::cli {
namespace {

using analysis::Action;
using analysis::Listing;

class RunHasEnded : public Error {
public:
    using Error::Error;
};

class CollectorHasGone : public Error {
public:
    using Error::Error;
};

/// Holds back Ctrl-C and the like while it lasts, since ranks may be waiting for our decision.
class DeferredSignals {
public:
    DeferredSignals() {
        sigemptyset(&deferred_);
        for (const int number : kNumbers) {
            // One that is ignored would stay pending.
            if (struct sigaction action{};
                sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
                sigaddset(&deferred_, number);
            }
        }
        pthread_sigmask(SIG_BLOCK, &deferred_, &before_);
    }
    DeferredSignals(const DeferredSignals&) = delete;
    DeferredSignals& operator=(const DeferredSignals&) = delete;
    ~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

    [[nodiscard]] bool is_pending() const {
        sigset_t pending;
        sigpending(&pending);
        sigandset(&pending, &pending, &deferred_);
        return sigisemptyset(&pending) == 0;
    }

private:
    static constexpr std::array kNumbers{SIGHUP, SIGINT, SIGTERM};

    sigset_t deferred_{};
    sigset_t before_{};
};

/// A launcher's collector may have none.
bool has_processes(const Listing& listing) {
    return std::any_of(listing.marks.begin(), listing.marks.end(),
                       [](const model::CollectorMark& mark) { return !mark.entries.empty(); });
}

std::set<Rank> ranks_that_have_ended(const Listing& listing) {
    const std::set<model::ProcessKey> ended = analysis::ended_processes(listing.marks);
    std::set<Rank> ranks;
    for (const model::ProcessKey& key : ended) {
        ranks.insert(key.rank);
    }
    for (const model::CollectorMark& mark : listing.marks) {
        for (const model::MarkEntry& entry : mark.entries) {
            if (!ended.contains(entry.key)) {
                ranks.erase(entry.key.rank);
            }
        }
    }
    return ranks;
}

/// The collectors that have died and left a process which has neither ended nor found another.
std::vector<std::string> unreplaced_collectors(const Listing& listing) {
    std::set<model::ProcessKey> settled = analysis::ended_processes(listing.marks);
    for (const model::CollectorMark& mark : listing.marks) {
        for (const model::MarkEntry& entry : mark.entries) {
            if (mark.state == model::CollectorState::Running) {
                settled.insert(entry.key);
            }
        }
    }
    std::vector<std::string> names;
    for (const model::CollectorMark& mark : listing.marks) {
        if (mark.state == model::CollectorState::Lost &&
            std::any_of(mark.entries.begin(), mark.entries.end(),
                        [&](const auto& entry) { return !settled.contains(entry.key); })) {
            names.push_back(mark.name);
        }
    }
    std::sort(names.begin(), names.end());
    return names;
}

/// Adds the replies that have come, and leaves the nodes that are still awaited as silent.
void collect_replies(const Listing& listing, Action& action) {
    const model::ControlFolder folder{listing.directory, geteuid()};
    std::set<std::string> answered;
    for (const model::Reply& reply : action.replies) {
        answered.insert(reply.collector);
    }
    action.silent_nodes.clear();
    for (const model::CollectorMark& mark : listing.marks) {
        if (answered.contains(mark.name)) {
            continue;
        }
        if (auto reply = folder.reply(action.request.number, mark.name)) {
            action.replies.push_back(std::move(*reply));
        } else if (mark.state == model::CollectorState::Running && !mark.entries.empty()) {
            action.silent_nodes.push_back(mark.name);
        }
    }
}

/// A node whose collector has died is silent too, if its ranks have no other.
void note_the_missing(const Listing& listing, Action& action) {
    std::set<Rank> accounted = ranks_that_have_ended(listing);
    Rank ranks = 0;
    for (const model::Reply& reply : action.replies) {
        ranks = std::max(ranks, reply.ranks);
        for (const model::Answer& answer : reply.answers) {
            accounted.insert(answer.key.rank);
        }
    }
    const auto is_missing = [&](Rank rank) {
        return action.request.is_for(rank) && !accounted.contains(rank);
    };
    for (const model::CollectorMark& mark : listing.marks) {
        if (mark.state == model::CollectorState::Lost &&
            std::any_of(
                mark.entries.begin(), mark.entries.end(),
                [&](const model::MarkEntry& entry) { return is_missing(entry.key.rank); })) {
            action.silent_nodes.push_back(mark.name);
        }
    }
    for (Rank rank = 0; rank < ranks; ++rank) {
        if (is_missing(rank)) {
            action.missing_ranks.push_back(rank);
        }
    }
    std::erase_if(action.replies, std::mem_fn(&model::Reply::is_empty));
    std::sort(action.silent_nodes.begin(), action.silent_nodes.end());
    std::sort(action.replies.begin(), action.replies.end(),
              [](const auto& left, const auto& right) { return left.collector < right.collector; });
}

model::Decision decide_on(const Action& action) {
    model::Decision decision{action.request.number};
    decision.reason = joined(action.problems(), "; ");
    if (decision.reason.empty()) {
        decision.interval = analysis::furthest_interval(action);
    }
    return decision;
}

} // namespace

Listing Remote::live_listing() const {
    Listing listing = analysis::list_directory(run_);
    if (!listing.claimed) {
        throw Error{run_.string() + (listing.repeats.empty()
                                         ? ": there is no run there"
                                         : ": it is a set of runs; name the live one")};
    }
    if (!listing.running && listing.lost_collector) {
        throw CollectorHasGone{run_.string() + ": its collector has gone; a program that still "
                                               "runs starts another at its next dump"};
    }
    if (!listing.running || !listing.run_id) {
        throw RunHasEnded{run_.string() + ": the run has ended"};
    }
    if (struct stat key{};
        stat((run_ / kKeyFileName).c_str(), &key) == 0 && key.st_uid != geteuid()) {
        throw Error{run_.string() + ": only its owner, user " + std::to_string(key.st_uid) +
                    ", is obeyed"};
    }
    return listing;
}

Action Remote::ask(model::Request request) {
    Listing listing = live_listing();
    request.run = listing.run_id.value_or("");
    request.number = next_number_;
    request.origin = origin_;
    request.issued_unix = unix_now();
    request.patience = patience_;
    const DeferredSignals signals;
    model::ControlFolder::create(run_).post(request);
    next_number_ = request.number + 1;

    Action action{std::move(request)};
    const Nanoseconds began = monotonic_now();
    for (Nanoseconds listed = began;; nap(5 * kMillisecond)) {
        // Looking at the marks takes much longer than looking for the replies.
        if (monotonic_now() - listed > kSecond || !has_processes(listing)) {
            listing = analysis::list_directory(run_);
            listed = monotonic_now();
        }
        collect_replies(listing, action);
        const bool is_complete = action.silent_nodes.empty() && has_processes(listing);
        if (is_complete || signals.is_pending() || monotonic_now() - began > patience_) {
            break;
        }
    }
    note_the_missing(listing, action);
    if (action.request.needs_decision()) {
        model::ControlFolder{run_, geteuid()}.propose(decide_on(action));
        action.decision = model::ControlFolder{run_, geteuid()}.decision(action.request.number);
    }
    return action;
}

std::optional<Action> Remote::ask_if_live(const model::Request& request) {
    wait_for_new_collectors(request);
    std::optional<Action> action = ask_once(request);
    // A collector may also die with the request on its way.
    if (action && !action->is_done() && wait_for_new_collectors(request)) {
        action = ask_once(request);
    }
    return action;
}

std::optional<Action> Remote::ask_once(const model::Request& request) {
    try {
        return ask(request);
    } catch (const RunHasEnded&) {
        return std::nullopt;
    } catch (const CollectorHasGone&) {
        return Action{.request = request,
                      .silent_nodes = unreplaced_collectors(analysis::list_directory(run_))};
    }
}

bool Remote::wait_for_new_collectors(const model::Request& request) {
    const auto awaited = [this] {
        std::vector<std::string> names = unreplaced_collectors(analysis::list_directory(run_));
        std::erase_if(names, [this](const auto& name) { return given_up_.contains(name); });
        return names;
    };
    std::vector<std::string> names = awaited();
    if (names.empty()) {
        return false;
    }
    tell(describe(request) + ": waiting " + format_duration(patience_) +
         " for a collector to take the place of " + elided(printable(joined(names, ", ")), 200));
    for (const Nanoseconds began = monotonic_now();
         !names.empty() && monotonic_now() - began < patience_; names = awaited()) {
        nap(50 * kMillisecond);
    }
    given_up_.insert(names.begin(), names.end());
    return names.empty();
}

model::Setting parse_setting(const std::string& text) {
    const std::size_t sign = text.rfind('=');
    const auto value =
        sign != std::string::npos ? to_real(trimmed(text.substr(sign + 1))) : std::nullopt;
    if (!value || sign == 0) {
        throw Error{quote(text) + " is not a name and a finite number, such as split=0.75"};
    }
    return {text.substr(0, sign), *value};
}

} // namespace stepprof::cli
