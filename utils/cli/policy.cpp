#include "analysis/query/answers.hpp"
#include "analysis/render/policy_turns.hpp"
#include "utils/base/text.hpp"
#include "utils/base/time.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/following.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/remote.hpp"

namespace stepprof::cli {
namespace {

/// A request that a node does not answer takes the whole timeout, and a change holds the other
/// nodes for as long. So each is followed by a pause, which doubles while the silence lasts.
class Backoff {
public:
    [[nodiscard]] bool is_pausing() const { return monotonic_now() < until_; }

    void note(const analysis::Action& action, Nanoseconds timeout) {
        constexpr Nanoseconds longest = 5 * kMinute;
        pause_ = action.silent_nodes.empty()
                     ? 0
                     : std::min(std::max({2 * pause_, timeout, kSecond / 10}), longest);
        until_ = monotonic_now() + pause_;
    }

private:
    Nanoseconds pause_ = 0;
    Nanoseconds until_ = 0;
};

class RunPolicy final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("FILE RUN", "A policy, and a run that need not have started", paths_, 2);
        arguments.flag("--dry-run", "Say what it would change, as it does for a run that has ended",
                       dry_);
        following_.declare(arguments);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        if (paths_.size() != 2) {
            throw Error{"give a policy and a run; see stepprof policy --help"};
        }
        if (analysis::Run::is_foreign(paths_[1])) {
            throw Error{paths_[1] + ": another tool's profile has no intervals to follow"};
        }
        policy::Controller controller{policy::read_policy(paths_[0])};
        Remote remote{paths_[1], "policy " + std::filesystem::path{paths_[0]}.filename().string(),
                      following_.timeout()};
        following_.follow(
            paths_[1], model::Series::Interval, input_.on_damage(),
            [&](const analysis::Period& period) { take(period, controller, remote); });
        if (const auto missing = controller.never_found(); !missing.empty()) {
            throw Error{paths_[0] + ": " + joined(missing, "; ")};
        }
        tell(counted(turns_, "evaluation") + " and " + counted(changes_, "change"));
        return kSuccess;
    }

private:
    void take(const analysis::Period& period, policy::Controller& controller, Remote& remote) {
        if (is_over_) {
            return; // Only what the job has left behind is still to come.
        }
        const bool acts = !dry_ && !following_.is_replay();
        if (acts && following_.is_old_news(period)) {
            return;
        }
        // An actuator is registered by the time that a dump records it, which may be later.
        if (acts && !backoff_.is_pausing() && controller.lacks_bounds(period)) {
            const auto action = ask(remote, {.verb = model::Verb::Actuators});
            for (const auto& group :
                 analysis::group_actuators(action.value_or(analysis::Action{}))) {
                controller.set_bounds(group.actuator);
            }
        }
        auto turn = controller.add(period);
        // A live run may be long, so a misspelt name is not left until its end.
        constexpr std::int64_t grace = 10;
        if (++periods_ == grace && !following_.is_replay()) {
            for (const std::string& sentence : controller.never_found()) {
                tell("so far, " + sentence);
            }
        }
        if (!turn) {
            return;
        }
        const bool is_pausing = backoff_.is_pausing();
        for (policy::Change& change : turn->changes) {
            change.outcome = is_pausing ? "not sent, since a node is silent" : "not sent";
        }
        if (acts && !is_pausing) {
            send(*turn, controller, remote);
        } else if (!turn->changes.empty()) {
            controller.start_after(turn->interval);
        }
        show(*turn);
    }

    std::optional<analysis::Action> ask(Remote& remote, const model::Request& request) {
        auto action = remote.ask_if_live(request);
        is_over_ = !action;
        if (action) {
            backoff_.note(*action, following_.timeout());
        }
        return action;
    }

    /// The changes for the same ranks are made together.
    void send(policy::Turn& turn, policy::Controller& controller, Remote& remote) {
        for (auto first = turn.changes.begin(), last = first;
             first != turn.changes.end() && !backoff_.is_pausing(); first = last) {
            const std::vector<Range> ranks = first->ranks;
            last = std::stable_partition(first, turn.changes.end(),
                                         [&](const auto& change) { return change.ranks == ranks; });
            model::Request request{.verb = model::Verb::Set, .ranks = ranks};
            std::transform(first, last, std::back_inserter(request.settings),
                           std::mem_fn(&policy::Change::setting));
            if (const auto action = ask(remote, request)) {
                controller.start_after(analysis::furthest_interval(*action));
                changes_ += action->is_done() ? last - first : 0;
                std::for_each(first, last,
                              [&](auto& change) { change.outcome = action->outcome(); });
            }
        }
    }

    /// A change that is not made is wanted again and again.
    bool is_news(const policy::Turn& turn) {
        bool news = false;
        for (const policy::Change& change : turn.changes) {
            const std::pair latest{change.setting.value, change.outcome};
            news |= std::exchange(shown_[change.setting.actuator], latest) != latest;
        }
        return news;
    }

    void show(const policy::Turn& turn) {
        const bool is_first = turns_++ == 0;
        if (!output_.is_table() || is_news(turn)) {
            output_.show([&](const auto& terminal) { return render::turn_lines(turn, terminal); },
                         [&] { return render::turn_document(turn); }, is_first);
        }
    }

    std::vector<std::string> paths_;
    bool dry_ = false;
    Following following_;
    Output output_;
    Input input_;
    Backoff backoff_;
    bool is_over_ = false;
    std::map<std::string, std::pair<double, std::string>> shown_;
    std::int64_t periods_ = 0;
    std::int64_t turns_ = 0;
    std::int64_t changes_ = 0;
};

} // namespace

std::unique_ptr<Command> make_policy() {
    return std::make_unique<RunPolicy>();
}

} // namespace stepprof::cli
