// A region does not get faster as it should when workers are added.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

Account scaling_account(const Case& known) {
    Account account;
    if (known.speedup() == nullptr) {
        return account;
    }
    const Totals& totals = known.totals();
    const analysis::SpeedupSection& section = known.speedup()->sections.front();
    const auto elapsed = static_cast<Time>(section.total.points.back().elapsed.value_or(0));
    std::map<PathId, Time> losses;
    Time all = 0;
    for (const analysis::SpeedupRow& row : section.rows) {
        const Time loss = row.curve.points.back().loss.value_or(0) * elapsed;
        if (const auto path = loss > 0 && !row.idle ? totals.find(row.path) : std::nullopt) {
            all += losses[*path] = std::min(loss, static_cast<Time>(totals.most_in(*path)));
        }
    }
    const double too_much = 1 - known.thresholds().efficiency;
    for (const auto& [path, loss] : losses) {
        // Any wait is a loss in full, so waits count only where the whole run scales poorly, and
        // has had a core for each worker.
        if (is_useful(totals.role(path))
                ? loss >= too_much * static_cast<Time>(totals.most_in(path))
                : all >= too_much * known.elapsed() && !known.run().reading.overview.crowding) {
            std::map<ThreadKey, double> ranks;
            for (const Rank rank : totals.ranks_in(path)) {
                ranks[{{rank, 0}, 0}] = 1;
            }
            account.charge({path, {}, false, loss}, ranks);
        }
    }
    return account;
}

void describe_scaling(const Suspect& suspect, Finding& finding) {
    const Totals& totals = suspect.known.totals();
    const analysis::Speedup& speedup = *suspect.known.speedup();
    const analysis::SpeedupSection& section = speedup.sections.front();
    const auto row = std::find_if(section.rows.begin(), section.rows.end(), [&](const auto& one) {
        return one.path == totals.paths.names(suspect.path);
    });
    const analysis::Scaling& fewest = row->curve.points.front();
    const analysis::Scaling& most = row->curve.points.back();
    const auto time = [](const analysis::Scaling& point) {
        return point.elapsed.value_or(0) > 0 ? format_duration(point.elapsed.value_or(0))
                                             : "no time";
    };
    finding.statement = capitalised(fmt::format(
        "{} does not scale: it takes {} on {} and {} on {}{}.", place(totals, suspect.path),
        time(fewest), counted(fewest.workers, "worker"), time(most), format_count(most.workers),
        speedup.options.weak ? ", where it should stay the same" : ""));
    const analysis::Scaling& whole = section.total.points.back();
    finding.evidence.push_back(fmt::format(
        "With its start-up, the whole run's efficiency on {} is {}, against the run on {}.",
        counted(whole.workers, "worker"), format_percent(whole.efficiency.value_or(0)),
        format_count(fewest.workers)));
    finding.evidence.push_back("Perfect scaling of its own time would take off " +
                               time_and_share(suspect.account.time(), suspect.known) + ".");
    finding.remedy = "Perfect scaling";
    finding.advice =
        is_useful(totals.role(suspect.path))
            ? "Look for work that each worker repeats, or for a resource that they share, such as "
              "memory bandwidth."
            : "Communicate less for each unit of work, or use fewer workers. Much of this may be "
              "waiting for others.";
    std::vector<std::string> words{"stepprof", "speedup"};
    words.insert(words.end(), suspect.known.speedup_runs().begin(),
                 suspect.known.speedup_runs().end());
    words.resize(words.size() + (speedup.options.weak ? 1 : 0), "--weak");
    finding.command = printable(shell_command(words));
}

std::optional<Gap> gap_without_speedup(const Case& known, const Environment& environment) {
    if (known.speedup() != nullptr || environment.offers(Experiment::Kind::Speedup)) {
        return std::nullopt;
    }
    return Gap{
        {}, "There is only one number of workers.", environment.way_to(Experiment::Kind::Speedup)};
}

} // namespace

void add_scaling(Catalogue& catalogue) {
    catalogue.add(Detector{.fault = "poor-scaling",
                           .method = "Scaling",
                           .account = scaling_account,
                           .describe = describe_scaling,
                           .gap = gap_without_speedup,
                           .wants = [](const Case& /*known*/) { return Experiment::Kind::Speedup; },
                           .groups = false});
}

} // namespace stepprof::diagnosis
