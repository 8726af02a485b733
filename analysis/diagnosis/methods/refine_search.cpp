// The two ways to refine a hypothesis into several: by what is wrong, and by where in the code.

#include "analysis/diagnosis/parts.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// Without a run, key parts are all that can be planned for.
void refine_fault(Body& body) {
    Hypothesis& general = body.hypothesis;
    if (general.status == Hypothesis::Status::Open || !body.solver.known()) {
        return body.give_up();
    }
    for (const Detector& detector : body.solver.catalogue().detectors()) {
        Hypothesis& specific = body.solver.propose(general.component, &detector);
        // A live run's next window may lack the regions that this one has.
        specific.evidence = body.solver.knowledge().is_live ? general.evidence : nullptr;
        body.diagnose(specific);
    }
    general.is_refined = true;
}

/// What is spread over small parts, or lies in the component's own code, must not be lost.
void diagnose_the_rest(Body& body, const std::vector<const Hypothesis*>& parts) {
    Hypothesis& whole = body.hypothesis;
    Component rest = whole.component;
    Time cost = whole.cost;
    for (const Hypothesis* part : parts) {
        if (part->holds() || part->is_refined) {
            rest.without.push_back(part->component.path);
            cost -= part->cost;
        }
    }
    whole.evidence = parts.front()->evidence ? parts.front()->evidence : whole.evidence;
    if (rest.without.size() == whole.component.without.size()) {
        return body.give_up();
    }
    whole.is_refined = true;
    const Detector* detector = whole.detector;
    if (detector == nullptr ||
        cost >= std::max(1.0, body.solver.least_cost(*detector, *whole.evidence))) {
        Hypothesis& remainder = body.solver.propose(std::move(rest), detector);
        remainder.evidence =
            detector != nullptr || body.solver.knowledge().is_live ? whole.evidence : nullptr;
        remainder.parts_are_tested = true;
        body.diagnose(remainder);
    }
}

std::vector<Names> open_parts(const Solver& solver, const Hypothesis& hypothesis) {
    std::vector<Names> parts = parts_of(solver, hypothesis);
    const Component& component = hypothesis.component;
    for (const Names& taken : component.without) {
        std::erase(parts, taken);
    }
    return parts;
}

void refine_component(Body& body) {
    body.act("apply(findParts(component(" + body.hypothesis.label() + ")))", [](Body& inner) {
        const Hypothesis& whole = inner.hypothesis;
        std::vector<const Hypothesis*> parts;
        for (Names& path : open_parts(inner.solver, whole)) {
            Hypothesis& part = inner.solver.propose({std::move(path)}, whole.detector);
            part.evidence = whole.detector != nullptr ? whole.evidence : nullptr;
            inner.diagnose(part);
            parts.push_back(&part);
        }
        inner.then([parts](Body& last) {
            parts.empty() ? last.give_up() : diagnose_the_rest(last, parts);
        });
    });
}

} // namespace

void add_refine_search(Catalogue& catalogue) {
    catalogue.add(Method{"RefineFault", "refine",
                         [](const Solver& /*solver*/, const Hypothesis& hypothesis) {
                             return hypothesis.detector == nullptr;
                         },
                         refine_fault});
    catalogue.add(Method{"RefineComponent", "refine",
                         [](const Solver& solver, const Hypothesis& hypothesis) {
                             return hypothesis.narrowed == Hypothesis::Axis::Code &&
                                    !hypothesis.parts_are_tested &&
                                    !open_parts(solver, hypothesis).empty();
                         },
                         refine_component});
}

} // namespace stepprof::diagnosis
