// A measurement gets an experiment of its own, or joins one that is there.

#include "analysis/diagnosis/solver.hpp"
#include "analysis/diagnosis/wording.hpp"

namespace stepprof::diagnosis {
namespace {

Method planner(Experiment::Kind kind, bool extends) {
    const std::string word{word_for(kind)};
    const std::string verb = (extends ? "extend" : "create") + capitalised(word);
    return {capitalised(verb), "plan_" + word,
            [=](const Solver& solver, const Hypothesis& /*hypothesis*/) {
                return !extends || solver.can_extend(kind);
            },
            [=](Body& body) {
                body.act("apply(" + verb + "(" + body.hypothesis.label() + "))", [=](Body& inner) {
                    inner.hypothesis.experiments[kind] =
                        extends ? &inner.solver.latest(kind) : &inner.solver.create(kind);
                });
            }};
}

} // namespace

void add_planning(Catalogue& catalogue) {
    using Kind = Experiment::Kind;
    for (const Kind kind :
         {Kind::Profile, Kind::Window, Kind::Speedup, Kind::Trace, Kind::Perturbation}) {
        catalogue.add(planner(kind, false));
        catalogue.add(planner(kind, true));
    }
}

} // namespace stepprof::diagnosis
