#include "analysis/diagnosis/measuring.hpp"

#include "analysis/diagnosis/wording.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// The successive steps with the most waiting, or nothing if the whole run is short enough.
std::optional<Range> steps_to_trace(const Case& known) {
    constexpr std::size_t enough = 20;
    const std::vector<Step>& steps = known.run().course.steps;
    const auto by_number = [](const Step& left, const Step& right) {
        return left.number < right.number;
    };
    if (steps.size() <= 2 * enough || !known.knowledge().sequences.empty() ||
        !std::is_sorted(steps.begin(), steps.end(), by_number)) {
        return std::nullopt;
    }
    std::pair<Time, std::size_t> best{-1, 0};
    Time waiting = 0;
    for (std::size_t last = 0; last < steps.size(); ++last) {
        waiting += steps[last].waiting - (last >= enough ? steps[last - enough].waiting : 0);
        best = last + 1 >= enough ? std::max(best, {waiting, last}) : best;
    }
    return Range{steps[best.second + 1 - enough].number, steps[best.second].number};
}

void gather_for(Body& body, const Detector& detector) {
    const std::shared_ptr<const Case>& known = body.solver.known();
    const auto kind = detector.wants && known && !body.hypothesis.evidence ? detector.wants(*known)
                                                                           : std::nullopt;
    if (!kind || !body.solver.environment().offers(*kind)) {
        return;
    }
    if (*kind == Experiment::Kind::Trace) {
        measure(body, *kind, "instrumentEvents", [known](const Body& /*body*/, Experiment& trace) {
            trace.steps = steps_to_trace(*known);
        });
    } else {
        measure_time(body, *kind);
    }
}

} // namespace

void measure(Body& body, Experiment::Kind kind, const std::string& transformation,
             Instrument instrument) {
    body.post("plan_" + std::string{word_for(kind)});
    body.act("apply(" + transformation + "(component(" + body.hypothesis.label() + ")))",
             [kind, instrument = std::move(instrument)](Body& inner) {
                 // The rules may have forbidden every way to plan it.
                 Experiment*& planned = inner.hypothesis.experiments[kind];
                 if (planned == nullptr) {
                     planned = &inner.solver.create(kind);
                     planned->results = {.obstacle = "no rule allows it to be planned"};
                 }
                 instrument(inner, *planned);
             });
    body.await(kind);
}

void measure_time(Body& body, Experiment::Kind kind) {
    measure(body, kind, "instrumentTime", [](const Body& inner, Experiment& experiment) {
        experiment.regions.insert(inner.hypothesis.component.path);
        experiment.times_everything |= inner.solver.knowledge().search == Search::Exhaustive;
    });
}

void assess(Body& body, const std::string& what,
            std::function<std::optional<Time>(const Body& body, const Case& evidence)> cost,
            std::function<Time(const Body& body, const Case& evidence)> least) {
    body.act("assess_" + what + "(" + body.hypothesis.label() + ")",
             [cost = std::move(cost), least = std::move(least)](Body& inner) {
                 using Status = Hypothesis::Status;
                 Hypothesis& hypothesis = inner.hypothesis;
                 hypothesis.evidence =
                     hypothesis.evidence ? hypothesis.evidence : inner.solver.known();
                 const std::optional<Time> found =
                     hypothesis.evidence ? cost(inner, *hypothesis.evidence) : std::nullopt;
                 if (!found) {
                     hypothesis.status = Status::Untested;
                     return inner.report("not tested");
                 }
                 hypothesis.cost = *found;
                 hypothesis.status =
                     *found >= least(inner, *hypothesis.evidence) ? Status::Holds : Status::Fails;
                 inner.report((hypothesis.holds() ? "true: " : "false: ") +
                              time_and_share(*found, *hypothesis.evidence));
             });
}

std::function<bool(const Solver&, const Hypothesis&)> is_unspecified_with(Experiment::Kind kind) {
    return [kind](const Solver& solver, const Hypothesis& hypothesis) {
        return hypothesis.detector == nullptr && solver.environment().offers(kind);
    };
}

Method method_of(const Detector& detector) {
    const auto cost = [&detector](const Body& body, const Case& evidence) -> std::optional<Time> {
        const Time time =
            charges_in(evidence.account_of(detector), body.hypothesis.component, evidence.totals())
                .time();
        const bool lacks_data =
            time == 0 && detector.gap && detector.gap(evidence, body.solver.environment());
        return lacks_data ? std::nullopt : std::optional{time};
    };
    const auto least = [&detector](const Body& body, const Case& evidence) {
        return body.solver.least_cost(detector, evidence);
    };
    return {detector.method, "establish",
            [&detector](const Solver& /*solver*/, const Hypothesis& hypothesis) {
                return hypothesis.detector == &detector;
            },
            [&detector, cost, least](Body& body) {
                gather_for(body, detector);
                assess(body, "fault", cost, least);
            }};
}

} // namespace stepprof::diagnosis
