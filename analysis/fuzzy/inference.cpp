#include "analysis/fuzzy/inference.hpp"

#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::fuzzy {
namespace {

void give_value(VariableState& state, const Variable& variable, double value) {
    const double clamped = std::clamp(value, variable.low, variable.high);
    state.value = clamped;
    std::transform(variable.sets.begin(), variable.sets.end(), state.memberships.begin(),
                   [clamped](const Set& set) { return set.membership(clamped); });
}

std::vector<VariableState> fuzzify(const RuleBase& base, const Inputs& inputs) {
    std::vector<VariableState> states(base.variables.size());
    for (std::size_t i = 0; i < states.size(); ++i) {
        states[i].memberships.resize(base.variables[i].sets.size());
    }
    for (const auto& [name, value] : inputs) {
        const std::size_t index = check_input(base, name, value);
        give_value(states[index], base.variables[index], value);
    }
    std::vector<std::string> missing;
    for (std::size_t i = 0; i < states.size(); ++i) {
        if (base.variables[i].role == Role::Input && !states[i].value) {
            missing.push_back(base.variables[i].name);
        }
    }
    if (!missing.empty()) {
        throw Error{std::string{"no value is set for the input"} +
                    (missing.size() > 1 ? "s " : " ") + joined(missing, ", ")};
    }
    return states;
}

double strength_of(const Rule& rule, const std::vector<VariableState>& states) {
    double strength = 1;
    for (const auto& [variable, set] : rule.conditions) {
        strength = std::min(strength, states[variable].memberships[set]);
    }
    return strength;
}

} // namespace

std::size_t check_input(const RuleBase& base, std::string_view name, double value) {
    const std::size_t index = base.index_of(name);
    if (base.variables[index].role == Role::Output) {
        throw Error{quote(name) + " is an output, which only the rules set"};
    }
    if (std::isnan(value)) {
        throw Error{"the value of " + quote(name) + " is not a number"};
    }
    return index;
}

Evaluation evaluate(const RuleBase& base, const Inputs& inputs, Defuzzifier defuzzifier) {
    Evaluation result{{}, std::vector<double>(base.rules.size()), fuzzify(base, inputs)};
    for (const std::vector<std::size_t>& stage : base.stages) {
        const std::size_t output = base.rules[stage.front()].conclusion.variable;
        const Variable& variable = base.variables[output];
        VariableState& state = result.variables[output];
        state.levels.resize(variable.sets.size());
        for (const std::size_t index : stage) {
            const Rule& rule = base.rules[index];
            result.strengths[index] = strength_of(rule, result.variables);
            double& level = state.levels[rule.conclusion.set];
            level = std::max(level, result.strengths[index]);
        }
        if (const auto value = defuzzify(variable, state.levels, defuzzifier)) {
            give_value(state, variable, *value);
        }
        result.outputs.emplace(variable.name, state.value);
    }
    return result;
}

} // namespace stepprof::fuzzy
