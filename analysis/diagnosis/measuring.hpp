#pragma once

// What the methods that establish hypotheses have in common.

#include "analysis/diagnosis/solver.hpp"

namespace stepprof::diagnosis {

using Instrument = std::function<void(const Body& body, Experiment& experiment)>;

/// Plans an experiment of that kind for the hypothesis, has `instrument` add what that needs under
/// the name `transformation`, and waits for the results.
void measure(Body& body, Experiment::Kind kind, const std::string& transformation,
             Instrument instrument);

/// The same, with timers on the hypothesis's component.
void measure_time(Body& body, Experiment::Kind kind);

/// Adds the action assess_`what`. It calls `cost` with the hypothesis's evidence, or else with all
/// that is known by then, and compares the result with `least`. If there is no evidence, or `cost`
/// gives nothing, the hypothesis is left untested.
void assess(Body& body, const std::string& what,
            std::function<std::optional<Time>(const Body& body, const Case& evidence)> cost,
            std::function<Time(const Body& body, const Case& evidence)> least);

/// Whether a hypothesis is that something is wrong, and a kind of experiment can be had for it.
std::function<bool(const Solver&, const Hypothesis&)> is_unspecified_with(Experiment::Kind kind);

/// The method that establishes a detector's fault. The detector has to outlive it.
Method method_of(const Detector& detector);

} // namespace stepprof::diagnosis
