// A region takes longer and longer.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "analysis/statistics/median.hpp"
#include "analysis/statistics/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace stepprof::diagnosis {
namespace {

/// How a series has grown from its first steps.
struct Growth {
    Time before = 0;
    Time after = 0;
    Time added = 0;        ///< Over what it would have taken at its first level.
    std::size_t onset = 0; ///< A position in the series.
    bool is_gradual = false;
};

Growth growth_of(const std::vector<double>& series) {
    constexpr double least_change = 0.1;
    const analysis::Patterns patterns = analysis::find_patterns(series, least_change);
    const analysis::Segment& first = patterns.fit.front();
    // A line through a curve undershoots at its start.
    Growth growth{std::max(first.at(first.begin), *std::min_element(series.begin(), series.end())),
                  patterns.fit.back().at(series.size() - 1)};
    for (const analysis::Segment& piece : patterns.fit) {
        growth.added +=
            (piece.middle - growth.before) * static_cast<double>(piece.end - piece.begin);
    }
    int rises = 0;
    for (const analysis::Pattern& pattern : patterns.found) {
        if (pattern.kind != analysis::Pattern::Kind::Periodic && pattern.after > pattern.before) {
            growth.onset = rises++ == 0 ? pattern.first : growth.onset;
            growth.is_gradual |= pattern.kind == analysis::Pattern::Kind::Trend || rises > 2;
        }
    }
    growth.added = rises > 0 ? growth.added : 0;
    return growth;
}

/// A path's growth in one phase.
struct Slowdown {
    std::vector<std::size_t> steps; ///< Those of the phase in which the path runs.
    Growth growth = {};

    template <class Figure>
    [[nodiscard]] Growth of(Figure figure) const {
        std::vector<double> series(steps.size());
        std::transform(steps.begin(), steps.end(), series.begin(), figure);
        return growth_of(series);
    }
};

/// A machine that changes its speed slows all regions alike, and seldom by half.
bool is_beside_steady_work(const Slowdown& slowdown, PathId path, const Case& known) {
    constexpr double steady = 1.15;
    const auto& all = known.run().course.points;
    return std::any_of(all.begin(), all.end(), [&](const auto& other) {
        if (other.first == path || known.totals().role(other.first) != Role::Work ||
            static_cast<Time>(known.totals().most_in(other.first)) <
                known.thresholds().recoverable * known.elapsed()) {
            return false;
        }
        const Growth growth =
            slowdown.of([&](std::size_t step) { return other.second[step].mean; });
        return growth.before > 0 && growth.after < steady * growth.before;
    });
}

/// What the whole steps have gained since the onset, or over their first quarter if that is later.
Time gain_of_steps(const Slowdown& slowdown, const Course& course) {
    std::vector<double> lengths(slowdown.steps.size());
    std::transform(slowdown.steps.begin(), slowdown.steps.end(), lengths.begin(),
                   [&course](std::size_t step) { return course.steps[step].elapsed; });
    const auto later = lengths.begin() + static_cast<std::ptrdiff_t>(
                                             std::max(slowdown.growth.onset, lengths.size() / 4));
    const Time before = analysis::median({lengths.begin(), later});
    return std::max(0.0, std::accumulate(later, lengths.end(), 0.0) -
                             (before * static_cast<double>(lengths.end() - later)));
}

/// Work that moves to one worker, or that one takes on all at once, is an imbalance instead.
Time cost_of(const Slowdown& slowdown, PathId path, const Case& known) {
    constexpr double nearly_all = 0.75;
    constexpr double beyond_the_machine = 2;
    const Course& course = known.run().course;
    const Growth& most = slowdown.growth;
    if (most.added <= 0 || most.after < (1 + known.thresholds().growth) * most.before) {
        return 0;
    }
    const Time mean =
        slowdown.of([&](std::size_t step) { return course.points.at(path)[step].mean; }).added;
    const auto workers = static_cast<double>(course.drift.at(path).size());
    if (mean < nearly_all * most.added / (most.is_gradual ? workers : 1) ||
        (most.after < beyond_the_machine * most.before &&
         !is_beside_steady_work(slowdown, path, known))) {
        return 0;
    }
    // Work that has only moved here from another region costs nothing.
    const Time in_steps = gain_of_steps(slowdown, course);
    return 2 * in_steps < most.added ? in_steps : most.added;
}

/// That of the phase where it costs most, with that cost in place of what it has added.
Slowdown slowdown_of(PathId path, const Case& known) {
    const Course& course = known.run().course;
    const std::vector<Point>& points = course.points.at(path);
    std::map<std::string, Slowdown> phases;
    for (std::size_t step = 0; step < points.size(); ++step) {
        if (points[step].most > 0) {
            phases[course.steps[step].phase].steps.push_back(step);
        }
    }
    Slowdown worst;
    for (auto& [phase, slowdown] : phases) {
        if (slowdown.steps.size() >= analysis::kLeastSteps) {
            slowdown.growth = slowdown.of([&](std::size_t step) { return points[step].most; });
            if (slowdown.growth.added <= 0) { // The mean has less noise.
                slowdown.growth = slowdown.of([&](std::size_t step) { return points[step].mean; });
            }
            slowdown.growth.added = cost_of(slowdown, path, known);
            worst = slowdown.growth.added > worst.growth.added ? slowdown : worst;
        }
    }
    return worst;
}

Account slowdown_account(const Case& known) {
    const Totals& totals = known.totals();
    Account account;
    for (const auto& [path, drift] : known.run().course.drift) {
        if (is_useful(totals.role(path))) {
            const bool by_threads = std::any_of(
                drift.begin(), drift.end(), [](const auto& one) { return one.first.thread != 0; });
            account.charge({path, {}, by_threads, slowdown_of(path, known).growth.added}, drift);
        }
    }
    return account;
}

void describe_slowdown(const Suspect& suspect, Finding& finding) {
    const auto [positions, growth] = slowdown_of(suspect.path, suspect.known);
    const std::vector<Step>& steps = suspect.known.run().course.steps;
    const Step& onset = steps[positions[growth.onset]];
    const std::string where = place(suspect.known.totals(), suspect.path);
    finding.statement = capitalised(fmt::format(
        "{} slows down {} step {}{}: {} {} a step in it at first, and {} at the end.", where,
        growth.is_gradual ? "from" : "at", onset.number, growth.is_gradual ? " on" : "",
        culprits(suspect).does("spend"), duration(growth.before), duration(growth.after)));
    finding.evidence.push_back(
        fmt::format("Over their first level, the steps as a whole have gained {}.",
                    time_and_share(growth.added, suspect.known)));
    finding.evidence.push_back(fmt::format(
        "The region's rise stands out from the noise of its {} steps.", positions.size()));
    finding.remedy = "Keeping its first speed";
    finding.advice = "Look for something that grows and is never trimmed, such as a list that is "
                     "searched, or for data that lose their order in memory.";
    finding.command = command_for(suspect, "changes");
    finding.component.steps = Range{.first = onset.number};
    if (std::any_of(steps.begin(), steps.end(),
                    [&onset](const Step& step) { return step.phase != onset.phase; })) {
        finding.component.phase = onset.phase;
    }
}

std::optional<Gap> gap_without_steps(const Case& known, const Environment& /*environment*/) {
    const std::size_t steps = known.run().course.steps.size();
    if (steps >= analysis::kLeastSteps) {
        return std::nullopt;
    }
    return Gap{{},
               fmt::format("It takes {} steps, and there are {}.", analysis::kLeastSteps, steps),
               known.knowledge().is_live && steps > 0
                   ? "Use a policy that is not live, or a longer window."
                   : "Call stepprof_dump in each step, or record with --dump-after."};
}

} // namespace

void add_slowdown(Catalogue& catalogue) {
    catalogue.add(
        Detector{.fault = "slowdown-over-time",
                 .method = "Slowdown",
                 .account = slowdown_account,
                 .describe = describe_slowdown,
                 .gap = gap_without_steps,
                 .explains = {"load-imbalance", "late-sender", "late-receiver", "serialization"}});
}

} // namespace stepprof::diagnosis
