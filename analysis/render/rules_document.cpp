#include "analysis/render/json_values.hpp"
#include "analysis/render/rules.hpp"

namespace stepprof::render {
namespace {

Json degrees_by_set(const fuzzy::Variable& variable, const std::vector<double>& degrees) {
    Json object = Json::object();
    for (std::size_t i = 0; i < degrees.size(); ++i) {
        object[variable.sets[i].name] = degrees[i];
    }
    return object;
}

Json fuzzy_variable_object(const fuzzy::Variable& variable, const fuzzy::VariableState& state) {
    const bool is_output = variable.role == fuzzy::Role::Output;
    return {
        {"role", is_output ? "output" : (variable.role == fuzzy::Role::Input ? "input" : "unused")},
        {"low", variable.low},
        {"high", variable.high},
        {"value", or_null(state.value)},
        {"memberships", state.value ? degrees_by_set(variable, state.memberships) : Json{}},
        {"levels", is_output ? degrees_by_set(variable, state.levels) : Json{}}};
}

} // namespace

Document rules_document(const RulesTrial& trial) {
    const fuzzy::RuleBase& base = trial.base;
    Json outputs = Json::object();
    Json variables = Json::object();
    for (std::size_t i = 0; i < base.variables.size(); ++i) {
        const fuzzy::Variable& variable = base.variables[i];
        const fuzzy::VariableState& state = trial.evaluation.variables[i];
        variables[variable.name] = fuzzy_variable_object(variable, state);
        if (variable.role == fuzzy::Role::Output) {
            outputs[variable.name] = or_null(state.value);
        }
    }
    Json rules = Json::array();
    for (std::size_t i = 0; i < base.rules.size(); ++i) {
        rules.push_back({{"line", base.rules[i].line},
                         {"if", base.condition_text(base.rules[i])},
                         {"then", base.conclusion_text(base.rules[i])},
                         {"strength", trial.evaluation.strengths[i]}});
    }
    const auto rows = [outputs](const Document::TakeRow& take) {
        for (const auto& [name, value] : outputs.items()) {
            take({{"variable", name}, {"value", value}});
        }
    };
    return {{{"outputs", outputs},
             {"rows", nullptr},
             {"name", if_known(base.name)},
             {"defuzzifier", name_of(trial.defuzzifier)},
             {"variables", variables},
             {"rules", rules}},
            rows,
            {{"variable", nullptr}, {"value", nullptr}}};
}

} // namespace stepprof::render
