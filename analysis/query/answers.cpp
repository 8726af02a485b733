#include "analysis/query/answers.hpp"

#include <algorithm>

namespace stepprof::analysis {
namespace {

void each_answer(const Action& action, const auto& visit) {
    for (const model::Reply& reply : action.replies) {
        for (const model::Answer& answer : reply.answers) {
            visit(answer);
        }
    }
}

void widen_to(Range& range, std::int64_t number) {
    range = range == Range{} ? Range{number, number}
                             : Range{std::min(range.first, number), std::max(range.last, number)};
}

} // namespace

std::vector<StackGroup> group_stacks(const Action& action) {
    std::map<std::vector<std::string>, StackGroup> by_path;
    each_answer(action, [&by_path](const model::Answer& answer) {
        for (const model::Stack& stack : answer.stacks) {
            StackGroup& group =
                by_path.try_emplace(stack.path, StackGroup{stack.path, stack.file, stack.line})
                    .first->second;
            group.ranks.insert(answer.key.rank);
            ++group.threads;
            widen_to(group.quiet, stack.quiet);
            widen_to(group.intervals, answer.interval);
        }
    });
    std::vector<StackGroup> groups;
    groups.reserve(by_path.size());
    for (auto& [path, group] : by_path) {
        groups.push_back(std::move(group));
    }
    std::stable_sort(groups.begin(), groups.end(), [](const auto& left, const auto& right) {
        return std::pair{left.ranks.size(), *left.ranks.begin()} <
               std::pair{right.ranks.size(), *right.ranks.begin()};
    });
    return groups;
}

std::vector<ActuatorGroup> group_actuators(const Action& action) {
    std::map<std::tuple<std::string, double, double, double>, std::set<Rank>> ranks;
    each_answer(action, [&ranks](const model::Answer& answer) {
        for (const auto& [name, value, least, greatest] : answer.actuators) {
            ranks[{name, value, least, greatest}].insert(answer.key.rank);
        }
    });
    std::vector<ActuatorGroup> groups;
    for (auto& [key, having] : ranks) {
        const auto& [name, value, least, greatest] = key;
        groups.push_back({{name, value, least, greatest}, std::move(having)});
    }
    return groups;
}

std::int64_t furthest_interval(const Action& action) {
    std::int64_t furthest = 0;
    each_answer(action, [&furthest](const model::Answer& answer) {
        furthest = std::max(furthest, answer.refusal.empty() ? answer.interval : 0);
    });
    return furthest;
}

std::int64_t matched_regions(const Action& action) {
    std::int64_t most = 0;
    each_answer(action,
                [&most](const model::Answer& answer) { most = std::max(most, answer.regions); });
    return most;
}

} // namespace stepprof::analysis
