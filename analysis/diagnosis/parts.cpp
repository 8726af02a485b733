#include "analysis/diagnosis/parts.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

constexpr double kLeastPart = 0.01;

/// The costliest first.
std::vector<Names> parts_by_time(const Totals& totals, const Names& whole,
                                 const std::vector<Time>& below, Time least) {
    const std::optional<PathId> top = totals.find(whole);
    std::vector<PathId> children;
    for (PathId path = 1; top && path < totals.size(); ++path) {
        if (totals.paths[path].parent == *top && at_path(below, path) > least) {
            children.push_back(path);
        }
    }
    std::stable_sort(children.begin(), children.end(), [&below](PathId left, PathId right) {
        return at_path(below, left) > at_path(below, right);
    });
    std::vector<Names> parts;
    parts.reserve(children.size());
    for (const PathId child : children) {
        parts.push_back(totals.paths.names(child));
    }
    return parts;
}

std::vector<Names> charged_parts(const Hypothesis& hypothesis) {
    const Case& evidence = *hypothesis.evidence;
    const Totals& totals = evidence.totals();
    std::vector<Time> below(totals.roles.size());
    for (const Charge& charge : evidence.account_of(*hypothesis.detector).charges) {
        at_path(below, charge.path) += charge.time;
    }
    for (PathId path = totals.size() - 1; path > model::kEmptyPath; --path) {
        at_path(below, totals.paths[path].parent) += at_path(below, path);
    }
    return parts_by_time(totals, hypothesis.component.path, below,
                         hypothesis.detector->at_any_cost ? 0 : kLeastPart * evidence.elapsed());
}

/// The program's own regions. A call of MPI has its faults charged to the region round it.
std::vector<Names> costly_parts(const Totals& totals, const Names& whole) {
    const std::vector<Nanoseconds> most = totals.most_below();
    std::vector<Time> below(most.size());
    for (PathId path = 0; path < totals.size(); ++path) {
        at_path(below, path) =
            totals.role(path) == Role::Work ? static_cast<Time>(at_path(most, path)) : 0;
    }
    return parts_by_time(totals, whole, below, kLeastPart * static_cast<Time>(totals.elapsed));
}

} // namespace

std::vector<Names> key_parts(const Knowledge& knowledge, const Names& path) {
    std::vector<Names> parts;
    for (Names key : knowledge.keys) {
        if (key.size() > path.size() && std::equal(path.begin(), path.end(), key.begin())) {
            key.resize(path.size() + 1);
            if (std::find(parts.begin(), parts.end(), key) == parts.end()) {
                parts.push_back(std::move(key));
            }
        }
    }
    return parts;
}

std::vector<Names> parts_of(const Solver& solver, const Hypothesis& hypothesis) {
    if (hypothesis.detector != nullptr) {
        return hypothesis.evidence ? charged_parts(hypothesis) : std::vector<Names>{};
    }
    std::vector<Names> parts = key_parts(solver.knowledge(), hypothesis.component.path);
    const Totals* totals = solver.environment().outline();
    if (totals == nullptr && solver.known()) {
        totals = &solver.known()->totals();
    }
    if (totals != nullptr) {
        for (Names& part : costly_parts(*totals, hypothesis.component.path)) {
            if (std::find(parts.begin(), parts.end(), part) == parts.end()) {
                parts.push_back(std::move(part));
            }
        }
    }
    return parts;
}

} // namespace stepprof::diagnosis
