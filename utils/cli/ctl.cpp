#include "analysis/query/answers.hpp"
#include "analysis/render/control.hpp"
#include "dump/model/words.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/remote.hpp"
#include "utils/cli/shared_options.hpp"

namespace stepprof::cli {
namespace {

std::vector<std::string> ctl_actions() {
    constexpr auto verbs = words(model::Verb{});
    return {verbs.begin(), verbs.end()};
}

class Ctl final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN " + joined(ctl_actions(), "|") + " [WORD...]",
                           "A live run, and an action. enable and disable take patterns of "
                           "regions, and set takes NAME=VALUE for each actuator",
                           operands_, 0);
        arguments.flag(
            "--trace",
            "Trace each entry, exit and message; enable starts that, and disable stops it",
            request_.trace);
        declare_ranks(arguments, request_.ranks);
        arguments.option("--timeout", "DURATION", "How long to wait for a node; 10s by default",
                         [this](const auto& word) { patience_ = parse_duration(word); });
        output_.declare(arguments);
    }

    int run() override {
        read_action();
        const analysis::Action action = Remote{operands_.front(), "ctl", patience_}.ask(request_);
        output_.show([&](const auto& terminal) { return render::action_table(action, terminal); },
                     [&] { return render::action_document(action); });
        return tell_of_outcome(action) ? kSuccess : kBadUsageOrInput;
    }

private:
    void read_action() {
        using enum model::Verb;
        const std::vector<std::string> choices = ctl_actions();
        if (operands_.size() < 2) {
            throw Error{"give a run and an action: " + joined(choices, ", ")};
        }
        const model::Verb verb = request_.verb =
            static_cast<model::Verb>(choose(operands_[1], choices));
        const std::vector<std::string> rest{operands_.begin() + 2, operands_.end()};
        if (verb == Enable || verb == Disable) {
            request_.patterns = rest;
            if (rest.empty() && !request_.trace) {
                throw Error{operands_[1] + " needs the names of regions, or --trace"};
            }
        } else if (request_.trace) {
            throw Error{"--trace goes with enable or disable"};
        } else if (verb == Set) {
            read_settings(rest);
        } else if (!rest.empty()) {
            throw Error{operands_[1] + " takes no operand, but has " + quote(rest.front())};
        }
    }

    void read_settings(const std::vector<std::string>& texts) {
        if (texts.empty()) {
            throw Error{"set needs NAME=VALUE; the action actuators lists the names"};
        }
        std::set<std::string> names;
        for (const std::string& text : texts) {
            request_.settings.push_back(parse_setting(text));
            if (!names.insert(request_.settings.back().actuator).second) {
                throw Error{quote(request_.settings.back().actuator) + " is set twice"};
            }
        }
    }

    /// Returns whether it has been done everywhere.
    static bool tell_of_outcome(const analysis::Action& action) {
        for (const std::string& remark : action.remarks()) {
            tell(remark);
        }
        const std::vector<std::string> problems = action.problems();
        if (action.decision && !action.decision->interval) {
            tell("nothing is changed: " + printable(action.decision->reason));
            return false;
        }
        for (const std::string& problem : problems) {
            tell(problem);
        }
        if (!action.silent_nodes.empty()) {
            tell("a node looks as often as the run's --poll says, unless that is off, and will "
                 "still obey then");
        }
        return problems.empty();
    }

    std::vector<std::string> operands_;
    model::Request request_;
    Nanoseconds patience_ = kDefaultPatience;
    Output output_;
};

} // namespace

std::unique_ptr<Command> make_ctl() {
    return std::make_unique<Ctl>();
}

} // namespace stepprof::cli
