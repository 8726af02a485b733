// Once a fault's code is known, it is narrowed to the workers behind it, to the steps that have it,
// and to where its victims wait. Each gives one hypothesis, which the same evidence establishes.

#include "analysis/diagnosis/solver.hpp"

#include <algorithm>
#include <numeric>

namespace stepprof::diagnosis {
namespace {

/// Returns whether it has made the component narrower.
using Narrowing = bool (*)(const Hypothesis& hypothesis, const Account& account,
                           Component& component);

/// Those that have a good part of the greatest share. Noise gives everybody a little.
std::vector<std::int32_t> chief_among(const std::map<std::int32_t, Time>& shares) {
    constexpr double good_part = 0.25;
    Time most = 0;
    for (const auto& [who, time] : shares) {
        most = std::max(most, time);
    }
    std::vector<std::int32_t> chief;
    for (const auto& [who, time] : shares) {
        if (time >= good_part * most) {
            chief.push_back(who);
        }
    }
    return chief;
}

bool narrow_to_workers(const Hypothesis& /*hypothesis*/, const Account& account,
                       Component& component) {
    std::map<Rank, Time> ranks;
    std::map<std::int32_t, Time> threads;
    Time of_threads = 0;
    for (const Charge& charge : account.charges) {
        ranks[charge.worker.owner.rank] += charge.time;
        if (charge.is_thread) {
            threads[charge.worker.thread] += charge.time;
            of_threads += charge.time;
        }
    }
    component.ranks = chief_among(ranks);
    if (2 * of_threads > account.time()) {
        component.threads = chief_among(threads);
    }
    return true;
}

std::vector<Time> cost_by_step(const Hypothesis& hypothesis, const Account& account) {
    const Case& evidence = *hypothesis.evidence;
    const Course& course = evidence.run().course;
    const bool is_loss = hypothesis.detector->series == Detector::Series::Loss;
    const std::vector<std::pair<PathId, Time>> charged = account.by_path();
    std::vector<Time> costs(course.steps.size());
    for (const auto& [path, points] : course.points) {
        const PathId region = is_loss ? path : evidence.totals().region_of(path);
        if (std::any_of(charged.begin(), charged.end(), [&, path = path](const auto& one) {
                return one.first == path || one.first == region;
            })) {
            for (std::size_t step = 0; step < costs.size(); ++step) {
                costs[step] += is_loss ? points[step].loss : points[step].most;
            }
        }
    }
    return costs;
}

/// The phase that has nearly all of the cost, if there are others.
std::optional<std::string> phase_with(const std::vector<Time>& costs,
                                      const std::vector<Step>& steps) {
    constexpr double nearly_all = 0.85;
    std::map<std::string, Time> phases;
    Time all = 0;
    for (std::size_t step = 0; step < steps.size(); ++step) {
        phases[steps[step].phase] += costs[step];
        all += costs[step];
    }
    for (const auto& [phase, cost] : phases) {
        if (phases.size() > 1 && !phase.empty() && cost > nearly_all * all) {
            return phase;
        }
    }
    return std::nullopt;
}

/// The stretch whose steps are furthest above half the cost of a costly step, if the other steps
/// are many and cheap. `costs` are by step number, ascending.
std::optional<Range> steps_with(const std::map<std::int64_t, Time>& costs) {
    constexpr std::ptrdiff_t least_outside = 3;
    constexpr double contrast = 3;
    constexpr double most_of_it = 0.7;
    Time all = 0;
    Time squares = 0;
    for (const auto& [step, cost] : costs) {
        all += cost;
        squares += cost * cost;
    }
    struct Stretch {
        Range steps = {};
        std::ptrdiff_t length = 0;
        Time cost = 0;
        Time gain = 0;
    };
    Stretch best;
    Stretch current;
    for (const auto& [step, cost] : costs) {
        current = current.gain > 0 ? current : Stretch{{step, step}};
        current = {{current.steps.first, step},
                   current.length + 1,
                   current.cost + cost,
                   current.gain + cost - squares / all / 2};
        best = current.gain > best.gain ? current : best;
    }
    const std::ptrdiff_t outside = std::ssize(costs) - best.length;
    if (best.length == 0 || outside < least_outside || best.cost < most_of_it * all ||
        best.cost * static_cast<double>(outside) <
            contrast * (all - best.cost) * static_cast<double>(best.length)) {
        return std::nullopt;
    }
    best.steps.last = best.steps.last == costs.rbegin()->first ? Range{}.last : best.steps.last;
    return best.steps;
}

bool narrow_to_steps(const Hypothesis& hypothesis, const Account& account, Component& component) {
    const std::vector<Step>& steps = hypothesis.evidence->run().course.steps;
    const std::vector<Time> costs = cost_by_step(hypothesis, account);
    // What lies after the last dump, or shows in no period's totals, has no steps.
    if (2 * std::accumulate(costs.begin(), costs.end(), 0.0) <
        (hypothesis.detector->series == Detector::Series::Loss ? account.time() / 2
                                                               : account.time())) {
        return false;
    }
    component.phase = phase_with(costs, steps);
    std::map<std::int64_t, Time> by_number;
    for (std::size_t step = 0; step < steps.size(); ++step) {
        if (component.phase.value_or(steps[step].phase) == steps[step].phase) {
            by_number[steps[step].number] += costs[step];
        }
    }
    component.steps = steps_with(by_number);
    return component.phase || component.steps;
}

bool narrow_to_object(const Hypothesis& hypothesis, const Account& account, Component& component) {
    const Case& evidence = *hypothesis.evidence;
    const std::vector<Hold> holds = holds_by(component.ranks, evidence.run(), evidence.traced());
    // Those who wait for a message keep further ranks waiting in turn, so they come first.
    auto hold = std::find_if(holds.begin(), holds.end(), [&account](const Hold& one) {
        return one.side != Hold::Side::Meeting && 2 * one.object.time >= account.time();
    });
    hold = hold != holds.end() ? hold : holds.begin();
    constexpr double least_part = 0.2;
    if (hold != holds.end() && hold->object.time >= least_part * account.time()) {
        component.object = hold->object;
    }
    return component.object.has_value();
}

Method narrower(std::string name, Hypothesis::Axis axis, Narrowing narrow,
                std::function<bool(const Hypothesis&)> is_possible) {
    const auto applies = [axis, is_possible = std::move(is_possible)](
                             const Solver& /*solver*/, const Hypothesis& hypothesis) {
        return hypothesis.detector != nullptr && hypothesis.holds() && hypothesis.narrowed < axis &&
               is_possible(hypothesis);
    };
    const auto start = [axis, narrow](Body& body) {
        Hypothesis& wider = body.hypothesis;
        const Case& evidence = *wider.evidence;
        Component component = wider.component;
        if (!narrow(wider,
                    charges_in(evidence.account_of(*wider.detector), component, evidence.totals()),
                    component)) {
            return body.give_up();
        }
        Hypothesis& narrowed = body.solver.propose(std::move(component), wider.detector);
        narrowed.status = Hypothesis::Status::Holds;
        narrowed.evidence = wider.evidence;
        narrowed.cost = wider.cost;
        narrowed.narrowed = axis;
        wider.is_refined = true;
        body.diagnose(narrowed);
    };
    return {std::move(name), "refine", applies, start};
}

} // namespace

void add_refine_within(Catalogue& catalogue) {
    using Axis = Hypothesis::Axis;
    catalogue.add(narrower("RefineWorkers", Axis::Workers, narrow_to_workers,
                           [](const Hypothesis& /*hypothesis*/) { return true; }));
    catalogue.add(narrower("RefineSteps", Axis::Steps, narrow_to_steps, [](const Hypothesis& one) {
        return one.detector->series != Detector::Series::None &&
               one.evidence->run().course.steps.size() > 1;
    }));
    catalogue.add(
        narrower("RefineObject", Axis::Object, narrow_to_object, [](const Hypothesis& one) {
            return one.detector->has_victims && !one.component.ranks.empty() &&
                   one.component.threads.empty();
        }));
}

} // namespace stepprof::diagnosis
