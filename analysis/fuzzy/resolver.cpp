#include "analysis/fuzzy/names.hpp"
#include "analysis/fuzzy/syntax.hpp"

#include <algorithm>

namespace stepprof::fuzzy {
namespace {

Clause look_up(const RuleBase& base, const WrittenClause& written) {
    Clause clause;
    try {
        clause.variable = base.index_of(written.variable.text);
    } catch (const Error& error) {
        throw error_at(written.variable.place, error.what());
    }
    const Variable& variable = base.variables[clause.variable];
    const std::string_view name = written.set.text;
    const auto found = std::find_if(variable.sets.begin(), variable.sets.end(),
                                    [name](const Set& set) { return set.name == name; });
    if (found == variable.sets.end()) {
        throw error_at(written.set.place, quote(name) + " is not a set of " + variable.name +
                                              way_out(name, names_of(variable.sets)));
    }
    clause.set = static_cast<std::size_t>(found - variable.sets.begin());
    return clause;
}

/// That an output's rule tests another variable.
struct Dependency {
    std::size_t on = 0;
    Place place;
};

/// A variable whose dependencies are being followed, and how many of them have been.
struct Visit {
    std::size_t variable = 0;
    std::size_t followed = 0;
};

Error cycle_error(const RuleBase& base, const std::vector<Visit>& path, const Dependency& last) {
    std::string cycle;
    for (const Visit& visit : path) {
        if (!cycle.empty() || visit.variable == last.on) {
            cycle.append(base.variables[visit.variable].name).append(" needs ");
        }
    }
    return error_at(last.place, "the rules form a cycle: " + cycle + base.variables[last.on].name);
}

/// Every variable, each after those that it depends on. The search keeps its own stack, so that a
/// long chain cannot overflow a thread's.
std::vector<std::size_t> in_order(const RuleBase& base,
                                  const std::vector<std::vector<Dependency>>& dependencies) {
    enum class Mark { New, Open, Done };
    std::vector<Mark> marks(dependencies.size(), Mark::New);
    std::vector<std::size_t> order;
    std::vector<Visit> path;
    const auto enter = [&](std::size_t variable) {
        if (marks[variable] == Mark::New) {
            marks[variable] = Mark::Open;
            path.push_back({variable});
        }
    };
    for (std::size_t start = 0; start < dependencies.size(); ++start) {
        enter(start);
        while (!path.empty()) {
            Visit& visit = path.back();
            if (visit.followed == dependencies[visit.variable].size()) {
                marks[visit.variable] = Mark::Done;
                order.push_back(visit.variable);
                path.pop_back();
                continue;
            }
            const Dependency& next = dependencies[visit.variable][visit.followed++];
            if (marks[next.on] == Mark::Open) {
                throw cycle_error(base, path, next);
            }
            enter(next.on);
        }
    }
    return order;
}

} // namespace

RuleBase resolve(Syntax syntax) {
    RuleBase base{std::move(syntax.name), std::move(syntax.variables), {}, {}};
    std::vector<std::vector<Dependency>> dependencies(base.variables.size());
    std::vector<std::vector<std::size_t>> rules_of(base.variables.size());
    for (const WrittenRule& written : syntax.rules) {
        Rule rule{{}, {}, written.place.line};
        for (const WrittenClause& condition : written.conditions) {
            rule.conditions.push_back(look_up(base, condition));
        }
        rule.conclusion = look_up(base, written.conclusion);
        for (std::size_t i = 0; i < rule.conditions.size(); ++i) {
            const std::size_t tested = rule.conditions[i].variable;
            base.variables[tested].role = Role::Input;
            dependencies[rule.conclusion.variable].push_back(
                {tested, written.conditions[i].variable.place});
        }
        rules_of[rule.conclusion.variable].push_back(base.rules.size());
        base.rules.push_back(std::move(rule));
    }
    for (const std::size_t variable : in_order(base, dependencies)) {
        if (!rules_of[variable].empty()) {
            base.variables[variable].role = Role::Output;
            base.stages.push_back(std::move(rules_of[variable]));
        }
    }
    return base;
}

} // namespace stepprof::fuzzy
