#include "analysis/viewer/behaviour.hpp"

#include "utils/base/error.hpp"

namespace stepprof::viewer {

Behaviour read_behaviour(const analysis::Run& run, const analysis::Reading& tree,
                         const BehaviourQuery& query, const Detail& detail) {
    const analysis::Profile& profile = tree.profile;
    const Selection& selection = profile.query.selection;
    std::optional<signature::ClassesBuilder> classes;
    std::optional<contract::Checker> checker;
    if (tree.overview.reduced.has_ranks() &&
        (profile.steps > 1 || profile.sections.front().ranks > 1)) {
        signature::ClassQuery wanted{.source = {selection, query.work}, .with_epochs = false};
        if (!query.work && query.contract && !selection.by_label() && selection.ranks.empty()) {
            wanted.source.work = query.contract->source().work;
        }
        wanted.window =
            Blocks{static_cast<std::size_t>(profile.steps), detail.series_points}.width();
        classes.emplace(std::move(wanted));
    }
    if (query.contract) {
        checker.emplace(*query.contract, query.grader.value_or(contract::Grader{}), selection);
    }
    if (!classes && !checker) {
        return {};
    }
    static_cast<void>(run.for_each(model::Series::Interval, [&](const model::Snapshot& snapshot) {
        if (classes) {
            classes->add(snapshot);
        }
        if (checker) {
            about(query.contract_name, [&] { checker->add(snapshot); });
        }
    }));
    Behaviour behaviour;
    if (checker) {
        behaviour.check = about(query.contract_name, [&] {
            return std::move(*checker).finish(tree.overview.state, contract::kUsualStreak);
        });
    }
    if (classes) {
        behaviour.classes =
            about(run.path().string(), [&] { return std::move(*classes).finish(); });
    }
    return behaviour;
}

} // namespace stepprof::viewer
