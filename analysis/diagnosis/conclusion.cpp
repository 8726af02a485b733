#include "analysis/diagnosis/conclusion.hpp"

#include "analysis/diagnosis/reservations.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/estimate.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

struct Candidate {
    Finding finding;
    const Detector* detector = nullptr;
    Time cost = 0;
    bool is_in_wait = false; ///< Its path is itself a wait, which has a cause elsewhere.
    bool is_pooled = false;  ///< That is of all its callers, so it may have any number of causes.
    bool is_dropped = false;
};

/// Where a program has no regions, its samples tell which function the culprits are in.
void name_sampled_function(const Suspect& suspect, Finding& finding) {
    const Totals& totals = suspect.known.totals();
    const std::vector<Rank>& ranks = suspect.component.ranks;
    const auto others = static_cast<double>(totals.ranks - std::ssize(ranks));
    std::map<PathId, Time> excess;
    for (const auto& [key, time] : totals.sampled) {
        const bool is_culprit = std::binary_search(ranks.begin(), ranks.end(), key.second);
        excess[key.first] +=
            static_cast<Time>(time) / (is_culprit ? static_cast<double>(ranks.size()) : -others);
    }
    const auto most = std::max_element(excess.begin(), excess.end(), [](auto& left, auto& right) {
        return left.second < right.second;
    });
    if (most == excess.end() || 2 * most->second < suspect.account.time()) {
        finding.advice +=
            totals.sampled.empty() ? " Record with --sample to see the function." : "";
        return;
    }
    const model::Path& function = totals.paths[most->first];
    const std::string outside = place(totals, model::kEmptyPath);
    if (const std::size_t at = finding.statement.find(outside); at != std::string::npos) {
        finding.statement.replace(at, outside.size(),
                                  "its own code, above all in " + place(totals, most->first));
    }
    finding.evidence.push_back(fmt::format(
        "Sampling finds {} in {} for {}{}.", culprits(suspect).words, place(totals, most->first),
        duration(most->second), others > 0 ? " more than the others" : ""));
    finding.component.path = {function.name};
    finding.file = function.file;
    finding.line = function.line;
}

Candidate candidate_of(const Hypothesis& hypothesis) {
    const Case& known = *hypothesis.evidence;
    const Totals& totals = known.totals();
    const Detector& detector = *hypothesis.detector;
    Account account = charges_in(known.account_of(detector), hypothesis.component, totals);
    const std::vector<std::pair<PathId, Time>> paths = account.by_path();
    const Suspect suspect{known, hypothesis.component, std::move(account), paths.front().first};

    Finding finding;
    finding.fault = detector.fault;
    finding.component = hypothesis.component;
    finding.component.path = totals.paths.names(suspect.path);
    finding.file = totals.paths[suspect.path].file;
    finding.line = totals.paths[suspect.path].line;
    finding.recoverable = nearest_time(std::min(hypothesis.cost, known.elapsed()));
    finding.elapsed = totals.elapsed;
    finding.sensitivity = hypothesis.sensitivity;
    for (const auto& [path, time] : std::span{paths}.subspan(1)) {
        constexpr double least_part = 0.05;
        if (time >= least_part * hypothesis.cost) {
            finding.similar.push_back(totals.paths.names(path));
        }
    }
    detector.describe(suspect, finding);
    if (suspect.path == model::kEmptyPath && !detector.at_any_cost) {
        name_sampled_function(suspect, finding);
    }
    if (suspect.account.is_inferred() && known.trace() == nullptr) {
        finding.evidence.emplace_back("This fits the totals; only a trace would show it directly.");
    }
    if (const auto& sensitivity = finding.sensitivity) {
        finding.evidence.push_back(fmt::format("Each second of delay that was added there has "
                                               "lengthened the run by {:.2f} ± {:.2f} s.",
                                               sensitivity->estimate, sensitivity->error));
    }
    const bool is_in_wait = !is_useful(totals.role(suspect.path));
    return {std::move(finding), &detector, hypothesis.cost, is_in_wait,
            is_in_wait && totals.region_of(suspect.path) == suspect.path &&
                totals.exchanges.empty()};
}

bool is_same_or_next(const Names& left, const Names& right) {
    const std::size_t depth = std::min(left.size(), right.size());
    return are_nested(left, right) && left.size() + right.size() <= 2 * depth + 1 &&
           (depth > 0 || left == right);
}

/// A cause has to be of about the size of its symptom.
void drop_symptoms(std::vector<Candidate>& candidates) {
    constexpr double comparable = 0.6;
    for (Candidate& symptom : candidates) {
        if (symptom.is_pooled) {
            continue;
        }
        Time elsewhere = 0;
        for (Candidate& cause : candidates) {
            const std::vector<std::string>& explains = cause.detector->explains;
            if (cause.is_dropped || std::find(explains.begin(), explains.end(),
                                              symptom.finding.fault) == explains.end()) {
                continue;
            }
            elsewhere += cause.cost;
            const Names& path = symptom.finding.component.path;
            const bool is_there =
                is_same_or_next(cause.finding.component.path, path) ||
                (cause.finding.component.object && cause.finding.component.object->path == path);
            symptom.is_dropped |= is_there && cause.cost >= comparable * symptom.cost;
        }
        if (symptom.is_in_wait && symptom.finding.fault == "poor-scaling") {
            Time waits = 0;
            for (const Candidate& other : candidates) {
                waits += other.is_in_wait && other.detector == symptom.detector ? other.cost : 0;
            }
            symptom.is_dropped |= elsewhere >= comparable * waits;
        }
    }
}

/// They come with the costliest first.
void group_similar(std::vector<Candidate>& candidates) {
    for (auto lead = candidates.begin(); lead != candidates.end(); ++lead) {
        for (auto other = lead + 1; other != candidates.end() && !lead->is_dropped; ++other) {
            Finding& finding = lead->finding;
            const Component& component = other->finding.component;
            if (other->is_dropped || other->detector != lead->detector || !lead->detector->groups ||
                component.ranks != finding.component.ranks ||
                component.threads != finding.component.threads ||
                other->finding.remedy != finding.remedy ||
                other->finding.elapsed != finding.elapsed) {
                continue;
            }
            other->is_dropped = true;
            lead->cost += other->cost;
            finding.recoverable = std::min(nearest_time(lead->cost), finding.elapsed);
            finding.similar.push_back(component.path);
            finding.similar.insert(finding.similar.end(), other->finding.similar.begin(),
                                   other->finding.similar.end());
        }
    }
}

void add_findings(const Solver& solver, Diagnosis& diagnosis) {
    std::vector<Candidate> candidates;
    for (const Hypothesis& hypothesis : solver.hypotheses()) {
        if (hypothesis.holds() && !hypothesis.is_refined && hypothesis.detector != nullptr) {
            candidates.push_back(candidate_of(hypothesis));
        }
    }
    const auto costliest_first = [&candidates] {
        std::stable_sort(
            candidates.begin(), candidates.end(), [](const auto& left, const auto& right) {
                return left.finding.share().value_or(-1) > right.finding.share().value_or(-1);
            });
    };
    drop_symptoms(candidates);
    for (Candidate& candidate : candidates) {
        const std::optional<Sensitivity>& sensitivity = candidate.finding.sensitivity;
        if (!candidate.is_dropped && !candidate.detector->at_any_cost && sensitivity &&
            !sensitivity->is_critical().value_or(true)) {
            diagnosis.in_slack.push_back(candidate.finding);
            candidate.is_dropped = true;
        }
    }
    costliest_first();
    group_similar(candidates);
    costliest_first();
    for (Candidate& candidate : candidates) {
        if (!candidate.is_dropped) {
            diagnosis.findings.push_back(std::move(candidate.finding));
        }
    }
}

std::vector<Hotspot> hotspots_of(const Solver& solver) {
    constexpr std::size_t most = 5;
    const Case& known = *solver.known();
    const Totals& totals = known.totals();
    std::map<PathId, Hotspot> spots;
    for (PathId path = 0; path < totals.size(); ++path) {
        // Samples say more about the time outside every region.
        if (is_useful(totals.role(path)) && (path != model::kEmptyPath || totals.sampled.empty())) {
            spots[path] = {{}, {}, 0, totals.most_in(path)};
        }
    }
    const bool is_unmarked = 2 * totals.most_in(model::kEmptyPath) > totals.elapsed;
    for (const auto& [key, time] : totals.sampled) {
        if (Hotspot& spot = spots[key.first]; is_unmarked && (spot.is_sampled || spot.time == 0)) {
            spot = {{}, {}, 0, std::max(spot.time, time), true};
        }
    }
    for (const Hypothesis& hypothesis : solver.hypotheses()) {
        const auto path =
            hypothesis.sensitivity ? totals.find(hypothesis.component.path) : std::nullopt;
        if (path && hypothesis.detector == nullptr) {
            spots[*path].sensitivity = hypothesis.sensitivity;
        }
    }
    std::vector<Hotspot> hotspots;
    for (auto& [path, spot] : spots) {
        if (spot.time > 0 &&
            static_cast<Time>(spot.time) >= known.thresholds().hot * known.elapsed()) {
            hotspots.push_back({totals.paths.names(path), totals.paths[path].file,
                                totals.paths[path].line, spot.time, spot.is_sampled,
                                spot.sensitivity});
        }
    }
    std::stable_sort(
        hotspots.begin(), hotspots.end(),
        [](const Hotspot& left, const Hotspot& right) { return left.time > right.time; });
    hotspots.resize(std::min(hotspots.size(), most));
    return hotspots;
}

std::map<Names, std::int64_t> calls_of_regions(const Totals& totals) {
    std::map<Names, std::int64_t> calls;
    for (PathId path = 1; path < totals.size(); ++path) {
        if (totals.role(path) == Role::Work) {
            std::int64_t& most = calls[totals.paths.names(path)];
            for (const auto& [key, costs] : totals.threads) {
                most = std::max(most, costs[path].calls);
            }
        }
    }
    return calls;
}

} // namespace

bool are_nested(const Names& left, const Names& right) {
    const auto depth = std::min(std::ssize(left), std::ssize(right));
    return std::equal(left.begin(), left.begin() + depth, right.begin());
}

Diagnosis conclude(const Solver& solver) {
    Diagnosis diagnosis;
    diagnosis.policy = solver.knowledge().policy;
    diagnosis.is_of_windows = solver.knowledge().is_live;
    diagnosis.moves = solver.moves();
    diagnosis.untested = gaps_of(solver);
    if (const std::shared_ptr<const Case>& known = solver.known()) {
        diagnosis.run = known->run().source.name;
        diagnosis.is_running = known->run().source.listing.running;
        diagnosis.elapsed = known->totals().elapsed;
        diagnosis.ranks = known->totals().ranks;
        diagnosis.is_complete = known->run().reading.overview.state == analysis::RunState::Complete;
        diagnosis.steps = std::ssize(known->run().course.steps);
        diagnosis.calls = calls_of_regions(known->totals());
        diagnosis.hotspots = hotspots_of(solver);
        diagnosis.warnings = warnings_about(*known);
        add_findings(solver, diagnosis);
    }
    return diagnosis;
}

Diagnosis diagnose(const Catalogue& catalogue, Environment& environment) {
    Solver solver{catalogue, environment};
    solver.solve();
    return conclude(solver);
}

} // namespace stepprof::diagnosis
