// Something is worth a look if perfect scaling would save much of its time.

#include "analysis/diagnosis/measuring.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

std::optional<Time> scaling_loss(const Body& body, const Case& evidence) {
    if (evidence.speedup() == nullptr) {
        return std::nullopt;
    }
    const analysis::SpeedupSection& section = evidence.speedup()->sections.front();
    const auto loss_in = [&section](const Names& path) {
        const auto row = std::find_if(section.rows.begin(), section.rows.end(),
                                      [&path](const auto& one) { return one.path == path; });
        if (path.empty()) {
            return section.total.points.back().loss.value_or(0);
        }
        return row != section.rows.end() ? row->curve.points.back().inclusive_loss.value_or(0) : 0;
    };
    const Component& component = body.hypothesis.component;
    double loss = loss_in(component.path);
    for (const Names& part : component.without) {
        loss -= loss_in(part);
    }
    return std::max(loss, 0.0) * static_cast<Time>(section.total.points.back().elapsed.value_or(0));
}

} // namespace

void add_speedup(Catalogue& catalogue) {
    catalogue.add(Method{
        "Speedup", "establish", is_unspecified_with(Experiment::Kind::Speedup), [](Body& body) {
            measure_time(body, Experiment::Kind::Speedup);
            assess(body, "speedup", scaling_loss, [](const Body& /*body*/, const Case& evidence) {
                return evidence.thresholds().recoverable * evidence.elapsed();
            });
        }});
}

} // namespace stepprof::diagnosis
