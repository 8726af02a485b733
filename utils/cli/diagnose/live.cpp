#include "utils/cli/diagnose/live.hpp"

#include "utils/base/error.hpp"
#include "utils/base/filter.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/remote.hpp"

#include <csignal>

namespace stepprof::cli {
namespace {

volatile std::sig_atomic_t stop_signal = 0; // NOLINT(*-non-const-global-variables)

extern "C" void note_stop_signal(int signal) {
    stop_signal = signal;
}

/// Switches a live run's regions, and switches them on again at its own end. While any are off,
/// Ctrl-C takes effect only at the next period, or at a second Ctrl-C.
class RegionSwitch {
public:
    RegionSwitch(const std::filesystem::path& run, const Following& following)
        : run_{run}, following_{following}, remote_{run, "diagnose", following.timeout()} {}
    RegionSwitch(const RegionSwitch&) = delete;
    RegionSwitch& operator=(const RegionSwitch&) = delete;

    ~RegionSwitch() {
        if (!off_.empty() && !ask(model::Verb::Enable, off_) && !has_ended_) {
            tell("regions are still switched off; use: " +
                 shell_command({"stepprof", "ctl", run_, "enable", "*"}));
        }
    }

    bool set(const std::set<std::string>& on, const std::set<std::string>& off) {
        if (following_.is_replay() || is_refused_) {
            return false;
        }
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            struct sigaction action {};
            action.sa_handler = note_stop_signal;
            action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
            sigaction(signal, &action, nullptr);
        }
        // A request that is not answered in time may still be obeyed.
        off_.insert(off.begin(), off.end());
        is_refused_ = !ask(model::Verb::Enable, on) || !ask(model::Verb::Disable, off);
        for (const std::string& name : on) {
            off_.erase(name);
        }
        return !is_refused_;
    }

private:
    bool ask(model::Verb verb, const std::set<std::string>& names) noexcept {
        model::Request request{.verb = verb};
        try {
            for (const std::string& name : names) {
                request.patterns.push_back(literal_pattern(name));
            }
            if (names.empty() || has_ended_) {
                return !has_ended_;
            }
            const auto action = remote_.ask_if_live(request);
            has_ended_ = !action;
            if (action && !action->silent_nodes.empty()) {
                throw Error{joined(action->problems(), "; ")};
            }
            return !has_ended_;
        } catch (const std::exception& error) {
            tell(std::string{"no more regions are switched: "} + error.what());
            return false;
        }
    }

    std::filesystem::path run_;
    const Following& following_;
    Remote remote_;
    std::set<std::string> off_;
    bool is_refused_ = false;
    bool has_ended_ = false;
};

} // namespace

diagnosis::Diagnosis diagnose_live(const std::filesystem::path& run,
                                   const diagnosis::Catalogue& catalogue,
                                   const Selection& selection, Following& following,
                                   const analysis::OnDamage& on_damage, const TakeNews& take) {
    RegionSwitch regions{run, following};
    diagnosis::LiveSearch search{
        catalogue, run.string(), selection,
        [&regions](const auto& on, const auto& off) { return regions.set(on, off); }};
    const analysis::Listing listing =
        following.follow(run, std::nullopt, on_damage, [&](const analysis::Period& period) {
            if (stop_signal != 0) {
                throw Error{"interrupted"};
            }
            if (const auto news = search.add(period); !news.empty()) {
                take(news, search.diagnosis(), &period);
            }
        });
    if (const auto news = search.finish(listing); !news.empty()) {
        take(news, search.diagnosis(), nullptr);
    }
    return search.diagnosis();
}

} // namespace stepprof::cli
