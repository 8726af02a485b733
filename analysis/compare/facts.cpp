#include "analysis/compare/facts.hpp"

#include "utils/base/text.hpp"

namespace stepprof::analysis {
namespace {

using Facts = std::map<std::string, std::set<std::string>>;

Facts facts_of(const std::vector<Reading>& readings) {
    Facts facts;
    const auto add = [&facts](const std::string& key, const std::string& value) {
        if (!value.empty()) {
            facts[key].insert(value);
        }
    };
    for (const Reading& reading : readings) {
        const Overview& overview = reading.overview;
        add("ranks", std::to_string(overview.ranks));
        add("threads", std::to_string(overview.team));
        add("hosts", joined({overview.hosts.begin(), overview.hosts.end()}, ", "));
        add("counters", joined({overview.counters.begin(), overview.counters.end()}, ", "));
        if (const auto& first = overview.first) {
            add("command", first->command);
            add("cpu", first->cpu);
            add("cores", first->cores > 0 ? std::to_string(first->cores) : "");
            add("clock", first->clock);
        }
        for (const auto& [key, value] : overview.params) {
            add("params." + key, value);
        }
        for (const auto& [key, value] : overview.metadata) {
            add("metadata." + key, value);
        }
    }
    return facts;
}

} // namespace

std::vector<DifferingFact> differing_facts(const std::vector<Reading>& before,
                                           const std::vector<Reading>& after) {
    Facts left = facts_of(before);
    Facts right = facts_of(after);
    for (const auto& [key, values] : right) {
        left.try_emplace(key);
    }
    std::vector<DifferingFact> result;
    for (const auto& [key, values] : left) {
        const std::set<std::string>& others = right[key];
        if (values != others && std::min(values.size(), others.size()) <= 1) {
            result.push_back({key, {values.begin(), values.end()}, {others.begin(), others.end()}});
        }
    }
    return result;
}

} // namespace stepprof::analysis
