#include "utils/cli/contract/reaction.hpp"

#include "analysis/render/verdicts.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/child.hpp"
#include "utils/cli/console.hpp"

namespace stepprof::cli {

void Reaction::declare(Arguments& arguments) {
    arguments.option("--streak", "N",
                     "So many violations in a row violate the contract; 3 by default",
                     [this](const auto& word) { streak_ = parse_count(word); });
    arguments.option(
        "--exec", "CMD",
        "Give JSON to this shell command, on its input; that of the verdict, after a streak",
        [this](const auto& word) { script_ = word; });
    arguments.option(
        "--set", "NAME=VALUE",
        "Give this name a value; an actuator of the live run, after a streak",
        [this](const auto& word) { settings_.push_back(parse_setting(word)); }, true);
    arguments.flag("--trace", "Trace each entry, exit and message; in the live run, after a streak",
                   trace_);
}

void Reaction::see(const contract::Verdict& verdict, bool is_old, Remote& run) {
    if (verdict.grade && !verdict.cause) {
        acted_in_.erase(verdict.observed.phase);
    }
    if (is_old || verdict.in_a_row < streak_ || !acted_in_.insert(verdict.observed.phase).second) {
        return;
    }
    const auto ask = [&run](const model::Request& request) {
        const auto action = run.ask_if_live(request);
        tell(printable(describe(request)) + ": " +
             (action ? action->outcome() : "not done, since the run has ended"));
        for (const std::string& remark : action.value_or(analysis::Action{}).remarks()) {
            tell(remark);
        }
    };
    if (trace_) {
        ask({.verb = model::Verb::Enable, .trace = true});
    }
    if (!settings_.empty()) {
        ask({.verb = model::Verb::Set, .settings = settings_});
    }
    if (script_) {
        feed_to_script(*script_, render::verdict_json(verdict));
    }
}

} // namespace stepprof::cli
