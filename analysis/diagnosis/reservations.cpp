#include "analysis/diagnosis/reservations.hpp"

#include "analysis/diagnosis/region_pattern.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

void add_gap(Gap gap, const std::string& fault, std::vector<Gap>& gaps) {
    auto same = std::find_if(gaps.begin(), gaps.end(),
                             [&gap](const Gap& other) { return other.reason == gap.reason; });
    same = same != gaps.end() ? same : gaps.insert(gaps.end(), std::move(gap));
    if (!fault.empty() &&
        std::find(same->faults.begin(), same->faults.end(), fault) == same->faults.end()) {
        same->faults.push_back(fault);
    }
}

void add_obstacles(const Solver& solver, std::vector<Gap>& gaps) {
    for (const Hypothesis& hypothesis : solver.hypotheses()) {
        for (const auto& [kind, experiment] : hypothesis.experiments) {
            if (experiment->results && experiment->results->obstacle) {
                add_gap({{},
                         fmt::format("There is no {}: {}.", word_for(kind),
                                     printable(*experiment->results->obstacle)),
                         ""},
                        hypothesis.detector != nullptr ? hypothesis.fault : "", gaps);
            }
        }
    }
}

void add_keys(const Solver& solver, std::vector<Gap>& gaps) {
    const Totals& totals = solver.known()->totals();
    for (const Names& key : solver.knowledge().keys) {
        if (auto gap = gap_without_regions({joined(key, "/")}, "a key", totals)) {
            add_gap(std::move(*gap), "", gaps);
        }
    }
    const Names& top = solver.hypotheses().front().component.path;
    const auto path = totals.find(top);
    const std::vector<Nanoseconds> below = totals.most_below();
    const Nanoseconds inside = path ? at_path(below, *path) : 0;
    if (!top.empty() &&
        ratio(inside, totals.elapsed) < 1 - solver.knowledge().thresholds.recoverable) {
        add_gap(
            {{}, "Nothing outside the key " + quote(joined(top, "/")) + " has been looked at.", ""},
            "", gaps);
    }
}

} // namespace

std::vector<Gap> gaps_of(const Solver& solver) {
    std::vector<Gap> gaps;
    add_obstacles(solver, gaps);
    if (!solver.known()) {
        if (solver.experiments().empty()) {
            throw Error{"the control rules leave no method that looks at the run; --explain with "
                        "the default policy shows those that do"};
        }
        return gaps;
    }
    add_keys(solver, gaps);
    const auto& hypotheses = solver.hypotheses();
    // Where nothing is wrong at the top, no fault is asked about.
    const bool is_cleared = hypotheses.front().status == Hypothesis::Status::Fails;
    for (const Detector& detector : solver.catalogue().detectors()) {
        if (!is_cleared && !solver.knowledge().is_live &&
            std::none_of(hypotheses.begin(), hypotheses.end(), [&detector](const Hypothesis& one) {
                return one.detector == &detector && one.status != Hypothesis::Status::Open;
            })) {
            add_gap({{},
                     "The control rules have not led to them.",
                     "The default policy tests every fault."},
                    detector.fault, gaps);
        } else if (auto gap = detector.gap ? detector.gap(*solver.known(), solver.environment())
                                           : std::nullopt) {
            add_gap(std::move(*gap), detector.fault, gaps);
        }
    }
    return gaps;
}

std::vector<std::string> warnings_about(const Case& known) {
    const analysis::Overview& overview = known.run().reading.overview;
    std::vector<std::string> warnings;
    if (const auto& crowding = overview.crowding) {
        warnings.push_back(fmt::format("{} shared {}, so some waits may be for a core",
                                       counted(crowding->threads, "thread"),
                                       counted(crowding->cores, "core")));
    }
    if (!overview.missing_ranks.empty()) {
        warnings.push_back("there is nothing from " + ranks_subject(overview.missing_ranks).words +
                           ", where the cause may be");
    }
    if (known.totals().ranks > 1 && !known.totals().has(Role::Mpi)) {
        warnings.emplace_back("the run has no MPI calls, so the ranks' waiting is only presumed, "
                              "and may pass for work");
    }
    if (const auto reduced = overview.reduced.description()) {
        warnings.push_back("the run is " + *reduced);
    }
    if (overview.state == analysis::RunState::Incomplete) {
        warnings.emplace_back("the run is incomplete");
    }
    if (known.elapsed() < known.thresholds().least_time) {
        warnings.push_back("the run takes " + duration(known.elapsed()) +
                           ", which is too short for any finding");
    }
    if (const analysis::Speedup* speedup = known.speedup()) {
        warnings.insert(warnings.end(), speedup->warnings.begin(), speedup->warnings.end());
    }
    return warnings;
}

} // namespace stepprof::diagnosis
