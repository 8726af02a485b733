#include "analysis/query/proposal.hpp"

#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <set>

namespace stepprof::analysis {
namespace {

bool qualifies(const Row& row, const model::Path& region, const ProposalTerms& terms) {
    return row.path != model::kEmptyPath && region.category == Category::User &&
           row.calls >= std::max<std::int64_t>(terms.least_calls, 1) &&
           (row.inclusive + row.inclusive_error) / row.calls < terms.longest_mean;
}

bool can_be_named(const std::string& name) {
    return !name.empty() && printable(name) == name && name.find("+0x") == std::string::npos;
}

void add_totals(Proposal& proposal, const Profile& profile) {
    Nanoseconds saved = 0;
    for (const Section& section : profile.sections) {
        proposal.time += section.work;
        for (const Row& row : section.rows) {
            proposal.calls += row.calls;
            proposal.time += row.cost_of_calls;
        }
    }
    for (const Proposal::Function& function : proposal.functions) {
        proposal.calls_saved += function.calls;
        saved += function.cost.value_or(0);
    }
    proposal.time_saved = profile.has_timer_cost ? std::optional{saved} : std::nullopt;
}

} // namespace

Proposal propose(std::span<const Profile> profiles, const ProposalTerms& terms) {
    Proposal proposal;
    proposal.terms = terms;
    std::set<std::string> seen;
    for (const Profile& profile : profiles) {
        if (!profile.measured.calls || !profile.measured.times) {
            throw Error{"a selection needs a profile with calls and times"};
        }
        for (const Row& row : profile.sections.at(0).rows) {
            const model::Path& region = profile.paths[row.path];
            if (!qualifies(row, region, terms) || !seen.insert(region.name).second) {
                continue;
            }
            if (can_be_named(region.name)) {
                proposal.functions.push_back(
                    {region.name, row.calls, row.inclusive / row.calls,
                     profile.has_timer_cost ? std::optional{row.cost_of_calls} : std::nullopt});
            } else {
                ++proposal.nameless;
            }
        }
        if (&profile == &profiles.front()) {
            add_totals(proposal, profile);
        }
    }
    std::sort(proposal.functions.begin(), proposal.functions.end(),
              [](const auto& left, const auto& right) {
                  return std::tie(right.cost, right.calls, left.name) <
                         std::tie(left.cost, left.calls, right.name);
              });
    return proposal;
}

} // namespace stepprof::analysis
