// Heuristic classification: test a hypothesis, and if it holds, its narrower explanations.

#include "analysis/diagnosis/parts.hpp"
#include "analysis/diagnosis/solver.hpp"

namespace stepprof::diagnosis {
namespace {

bool has_method_for(const Body& body, const std::string& goal) {
    return !body.solver.catalogue().proposals(goal, body.solver, body.hypothesis).empty();
}

void confirm_if_final(Body& body) {
    if (body.hypothesis.holds() && !body.hypothesis.is_refined && has_method_for(body, "confirm")) {
        body.post("confirm");
    }
}

void refine_if_true(Body& body) {
    const bool goes_on =
        body.hypothesis.holds() || (body.hypothesis.status == Hypothesis::Status::Fails &&
                                    body.solver.knowledge().search == Search::Exhaustive);
    if (goes_on && has_method_for(body, "refine")) {
        body.post("refine");
    }
    body.then(confirm_if_final);
}

void establish_and_refine(Body& body) {
    const Hypothesis& hypothesis = body.hypothesis;
    const Knowledge& knowledge = body.solver.knowledge();
    if (hypothesis.status == Hypothesis::Status::Open) {
        body.post("establish");
    }
    // Key parts are tested whatever comes of this one, so their experiments can be planned now.
    if (knowledge.plans_first && hypothesis.detector == nullptr &&
        hypothesis.component.without.empty() &&
        !key_parts(knowledge, hypothesis.component.path).empty()) {
        body.post("refine", true);
        body.then(confirm_if_final);
    } else {
        body.then(refine_if_true);
    }
}

} // namespace

void add_establish_refine(Catalogue& catalogue) {
    catalogue.add(
        Method{"Establish-Refine", "diagnose",
               [](const Solver& /*solver*/, const Hypothesis& /*hypothesis*/) { return true; },
               establish_and_refine});
}

} // namespace stepprof::diagnosis
