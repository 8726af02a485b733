// Delays a component on purpose. On the critical path the run takes longer by as much; in slack it
// takes no longer.

#include "analysis/diagnosis/design.hpp"
#include "analysis/diagnosis/measuring.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// Nothing where a delay cannot be placed, or could only show what is plain.
std::optional<Factor> factor_for(const Hypothesis& hypothesis) {
    constexpr double added_share = 0.25; // Enough to stand out from the noise of a few runs.
    const Totals& totals = hypothesis.evidence->totals();
    const Component& component = hypothesis.component;
    const PathId path = totals.find(component.path).value_or(model::kEmptyPath);
    const bool is_everybody =
        std::ssize(component.ranks) == totals.ranks || !component.threads.empty();
    if (path == model::kEmptyPath || totals.role(path) != Role::Work || is_everybody ||
        totals.paths[path].name.starts_with("omp ")) {
        return std::nullopt;
    }
    Factor factor{totals.paths[path].name,
                  component.ranks.empty() ? totals.ranks_in(path) : component.ranks};
    std::int64_t most_calls = 0;
    for (const auto& [key, costs] : totals.threads) {
        std::int64_t calls = 0;
        for (PathId any = 1; any < totals.size(); ++any) {
            calls += totals.paths[any].name == factor.region ? costs[any].calls : 0;
        }
        const bool is_delayed =
            std::binary_search(factor.ranks.begin(), factor.ranks.end(), key.owner.rank);
        most_calls = std::max(most_calls, is_delayed ? calls : 0);
    }
    factor.per_call = static_cast<Nanoseconds>(added_share * hypothesis.evidence->elapsed()) /
                      std::max<std::int64_t>(most_calls, 1);
    return most_calls > 0 && factor.per_call >= kMicrosecond ? std::optional{factor} : std::nullopt;
}

/// A delay goes by a region's name, so each name can be only one factor.
void add_factor(const Body& body, Experiment& experiment) {
    std::vector<Factor>& factors = experiment.factors;
    const std::optional<Factor> factor = factor_for(body.hypothesis);
    if (factor && factors.size() < kMostFactors &&
        std::none_of(factors.begin(), factors.end(),
                     [&factor](const Factor& other) { return other.region == factor->region; })) {
        factors.push_back(*factor);
    }
}

void assess_perturbation(Body& body) {
    Hypothesis& hypothesis = body.hypothesis;
    const Experiment& experiment = *hypothesis.experiments.at(Experiment::Kind::Perturbation);
    const std::optional<Factor> own = factor_for(hypothesis);
    for (std::size_t i = 0; own && experiment.results && i < experiment.factors.size(); ++i) {
        if (experiment.factors[i].region == own->region &&
            experiment.factors[i].ranks == own->ranks) {
            hypothesis.sensitivity =
                sensitivity_of(i, experiment.factors, experiment.results->trials);
        }
    }
    body.report(hypothesis.sensitivity
                    ? fmt::format("sensitivity {:.2f} ± {:.2f}", hypothesis.sensitivity->estimate,
                                  hypothesis.sensitivity->error)
                    : "not tested");
}

} // namespace

void add_perturbation(Catalogue& catalogue) {
    catalogue.add(Method{
        "Perturbation", "confirm",
        [](const Solver& solver, const Hypothesis& hypothesis) {
            return solver.environment().offers(Experiment::Kind::Perturbation) &&
                   factor_for(hypothesis).has_value();
        },
        [](Body& body) {
            measure(body, Experiment::Kind::Perturbation, "instrumentDelay", add_factor);
            body.act("assess_perturbation(" + body.hypothesis.label() + ")", assess_perturbation);
        }});
}

} // namespace stepprof::diagnosis
