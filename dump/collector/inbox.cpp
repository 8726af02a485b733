#include "dump/collector/inbox.hpp"

#include <algorithm>

#include <unistd.h>

namespace stepprof::collector {
namespace {

constexpr Nanoseconds kAlertTime = 10 * kSecond;
constexpr Nanoseconds kAlertPeriod = 50 * kMillisecond;
/// A process may be held in its dump meanwhile.
constexpr Nanoseconds kUndecidedPeriod = 5 * kMillisecond;
/// Below the time for which a process lets itself be held.
constexpr Nanoseconds kLongestIndecision = 25 * kSecond;
/// Beyond the asker's patience, and for the difference between the nodes' clocks.
constexpr Nanoseconds kStaleAfter = kMinute;

/// Nothing if it is open. A file that cannot be trusted is the same for all nodes.
std::optional<model::Decision> decision_on(const model::ControlFolder& folder,
                                           std::int64_t number) {
    try {
        return folder.decision(number);
    } catch (const Error&) {
        return model::Decision{number};
    }
}

bool is_only_a_question(const model::Request& request) {
    return request.verb <= model::Verb::Actuators;
}

} // namespace

std::vector<Mail> Inbox::look(const RunDirectory& run, Nanoseconds now) {
    std::vector<Mail> mail;
    try {
        const model::ControlFolder folder{run.path, geteuid()};
        for (; take_request(folder, run, now, mail); ++next_) {
            alert_until_ = now + kAlertTime;
        }
        take_decisions(folder, now, mail);
    } catch (const Error&) {
        // The folder is not the owner's, or cannot be written. The asker finds that out too.
    }
    next_look_ = now + std::min(period_, !undecided_.empty()  ? kUndecidedPeriod
                                         : now < alert_until_ ? kAlertPeriod
                                                              : period_);
    return mail;
}

bool Inbox::take_request(const model::ControlFolder& folder, const RunDirectory& run,
                         Nanoseconds now, std::vector<Mail>& mail) {
    try {
        std::optional<model::Request> request = folder.request(next_);
        if (!request) {
            return false;
        }
        if (request->run != run.id()) {
            throw Error{"the request is for another run"};
        }
        if (request->needs_decision()) {
            undecided_[next_] = now + std::min(request->patience + kSecond, kLongestIndecision);
        }
        const bool is_over =
            request->needs_decision()
                ? decision_on(folder, next_).has_value()
                : is_only_a_question(*request) &&
                      request->issued_unix < unix_now() - request->patience - kStaleAfter;
        if (!is_over) {
            mail.emplace_back(std::move(*request));
        }
    } catch (const Error& error) {
        mail.emplace_back(model::Reply{.number = next_, .refusal = error.what()});
    }
    return true;
}

void Inbox::take_decisions(const model::ControlFolder& folder, Nanoseconds now,
                           std::vector<Mail>& mail) {
    for (auto open = undecided_.begin(); open != undecided_.end();) {
        if (auto decision = decision_on(folder, open->first)) {
            mail.emplace_back(std::move(*decision));
            open = undecided_.erase(open);
            continue;
        }
        if (now >= open->second) {
            folder.propose(
                {.number = open->first, .reason = "whoever asked did not decide in time"});
        }
        ++open;
    }
}

} // namespace stepprof::collector
