// The user's expectations that a region takes less than some share of another.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/region_pattern.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// On one thread.
struct Portion {
    Time part = 0;
    Time whole = 0;
    Time excess = 0;                 ///< What the part has to lose to meet the expectation.
    PathId path = model::kEmptyPath; ///< The costliest that matches.
};

Time time_below(PathId top, const Costs& costs, const Totals& totals) {
    Time time = 0;
    for (PathId path = top; path < totals.size(); ++path) {
        time += totals.is_within(path, top) ? static_cast<Time>(costs[path].time) : 0;
    }
    return time;
}

/// Where the region is called both inside the whole and elsewhere, only what is inside counts.
std::map<ThreadKey, Portion> portions_of(const ShareExpectation& expected, const Case& known) {
    const Totals& totals = known.totals();
    std::vector<PathId> parts = regions_matching(expected.region, totals);
    const std::vector<PathId> wholes =
        expected.whole ? regions_matching(*expected.whole, totals) : std::vector{model::kEmptyPath};
    const auto is_outside = [&](PathId part) {
        return std::none_of(wholes.begin(), wholes.end(),
                            [&](PathId whole) { return totals.is_within(part, whole); });
    };
    const bool is_nested = !std::all_of(parts.begin(), parts.end(), is_outside);
    std::erase_if(parts, [&](PathId part) { return is_nested && is_outside(part); });

    std::map<ThreadKey, Portion> portions;
    for (const auto& [key, costs] : totals.threads) {
        Portion portion;
        Time costliest = 0;
        for (const PathId part : parts) {
            const Time time = time_below(part, costs, totals);
            portion.part += time;
            portion.path = time > costliest ? part : portion.path;
            costliest = std::max(costliest, time);
        }
        for (const PathId whole : wholes) {
            // A worker's time in the region that has opened its team is that of the first thread.
            const auto first = totals.threads.lower_bound({key.owner, 0});
            portion.whole +=
                !expected.whole
                    ? known.elapsed()
                    : time_below(whole, costs[whole].calls > 0 ? costs : first->second, totals);
        }
        portion.excess = (portion.part - expected.limit * portion.whole) /
                         (is_nested && expected.limit < 1 ? 1 - expected.limit : 1);
        if (portion.excess > 0 && portion.whole > 0) {
            portions[key] = portion;
        }
    }
    return portions;
}

std::pair<ThreadKey, Portion> worst_of(const std::map<ThreadKey, Portion>& portions) {
    return *std::max_element(portions.begin(), portions.end(),
                             [](const auto& left, const auto& right) {
                                 return left.second.excess < right.second.excess;
                             });
}

Account share_account(const ShareExpectation& expected, const Case& known) {
    const std::map<ThreadKey, Portion> portions = portions_of(expected, known);
    std::map<ThreadKey, double> weights;
    for (const auto& [key, portion] : portions) {
        weights[key] = portion.excess;
    }
    Account account;
    if (!portions.empty()) {
        const Portion worst = worst_of(portions).second;
        account.charge({worst.path, {}, false, worst.excess}, weights);
    }
    return account;
}

void describe_share(const ShareExpectation& expected, const Suspect& suspect, Finding& finding) {
    const auto [key, worst] = worst_of(portions_of(expected, suspect.known));
    const std::string whole = expected.whole ? quote(*expected.whole) : "the run";
    finding.statement = capitalised(fmt::format(
        "{} takes {} of {}{}, and should take under {}.",
        place(suspect.known.totals(), suspect.path), format_percent(worst.part / worst.whole),
        whole, suspect.known.totals().ranks > 1 ? fmt::format(" on rank {}", key.owner.rank) : "",
        format_percent(expected.limit)));
    finding.evidence.push_back(fmt::format("It takes {} of {}, with all that it calls.",
                                           duration(worst.part), duration(worst.whole)));
    finding.evidence.push_back("The expectation is from " + printable(expected.origin) + ".");
    finding.remedy = "Meeting that";
    finding.command = command_for(suspect, "report", {"--by", "rank"});
}

} // namespace

void add_user_shares(Catalogue& catalogue) {
    for (const ShareExpectation& expected : catalogue.knowledge().shares) {
        catalogue.add(Detector{
            .fault = "unexpected-share",
            .method = "ExpectedShare",
            .account = [&expected](const Case& known) { return share_account(expected, known); },
            .describe =
                [&expected](const Suspect& suspect, Finding& finding) {
                    describe_share(expected, suspect, finding);
                },
            .gap =
                [&expected](const Case& known, const Environment& /*environment*/) {
                    return gap_without_regions(
                        {expected.region, expected.whole.value_or(expected.region)},
                        expected.origin, known.totals());
                },
            .groups = false,
            .at_any_cost = true});
    }
}

} // namespace stepprof::diagnosis
