// Something is worth a look if it takes much of the time.

#include "analysis/diagnosis/measuring.hpp"

namespace stepprof::diagnosis {
namespace {

std::optional<Time> time_of_component(const Body& body, const Case& evidence) {
    const Component& component = body.hypothesis.component;
    const std::vector<Nanoseconds> most = evidence.totals().most_below();
    const auto time_in = [&](const Names& names) {
        const std::optional<PathId> path = evidence.totals().find(names);
        return path ? static_cast<Time>(at_path(most, *path)) : 0;
    };
    Time time = time_in(component.path);
    for (const Names& part : component.without) {
        time -= time_in(part);
    }
    return std::max(time, 0.0);
}

} // namespace

void add_total_time(Catalogue& catalogue) {
    catalogue.add(Method{
        "TotalTime", "establish", is_unspecified_with(Experiment::Kind::Profile), [](Body& body) {
            measure_time(body, Experiment::Kind::Profile);
            assess(body, "time", time_of_component, [](const Body& /*body*/, const Case& evidence) {
                return evidence.thresholds().hot * evidence.elapsed();
            });
        }});
}

} // namespace stepprof::diagnosis
