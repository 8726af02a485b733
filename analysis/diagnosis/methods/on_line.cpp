// Something is wrong in a running program if any fault shows in it over the next few periods.

#include "analysis/diagnosis/measuring.hpp"

namespace stepprof::diagnosis {
namespace {

/// That of the costliest fault that counts.
std::optional<Time> cost_of_any_fault(const Body& body, const Case& evidence) {
    Time most = 0;
    for (const Detector& detector : body.solver.catalogue().detectors()) {
        const Time cost =
            charges_in(evidence.account_of(detector), body.hypothesis.component, evidence.totals())
                .time();
        most = std::max(most, cost >= body.solver.least_cost(detector, evidence) ? cost : 0);
    }
    return most;
}

void establish_on_line(Body& body) {
    // What is left of a component has to be tested with its parts switched on, as they have been.
    if (body.hypothesis.component.without.empty()) {
        body.hypothesis.evidence = nullptr;
        measure_time(body, Experiment::Kind::Window);
    }
    assess(body, "window", cost_of_any_fault, [](const Body& /*body*/, const Case& /*evidence*/) {
        return std::numeric_limits<Time>::min();
    });
}

} // namespace

void add_on_line(Catalogue& catalogue) {
    catalogue.add(Method{"OnLine", "establish", is_unspecified_with(Experiment::Kind::Window),
                         establish_on_line});
}

} // namespace stepprof::diagnosis
