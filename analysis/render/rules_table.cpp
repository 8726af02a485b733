#include "analysis/render/cells.hpp"
#include "analysis/render/rules.hpp"

namespace stepprof::render {
namespace {

std::string fuzzy_value(double value) {
    return fmt::format("{:.6g}", value);
}

std::string fuzzy_degree(double degree) {
    return fmt::format("{:.3g}", degree);
}

/// As in "cold 1, mild 0.5". The sets at 0 are left out.
Cell sets_cell(const fuzzy::Variable& variable, const std::vector<double>& degrees) {
    std::vector<std::string> pieces;
    for (std::size_t i = 0; i < degrees.size(); ++i) {
        if (degrees[i] > 0) {
            pieces.push_back(variable.sets[i].name + " " + fuzzy_degree(degrees[i]));
        }
    }
    return pieces.empty() ? Cell{"none", Style::Bad} : Cell{joined(pieces, ", ")};
}

std::string variables_table(const RulesTrial& trial, fuzzy::Role role, const Terminal& terminal) {
    const bool of_outputs = role == fuzzy::Role::Output;
    Table table{{{of_outputs ? "output" : "input", Column::Kind::Text},
                 {"value"},
                 {"range", Column::Kind::Text, 1},
                 {of_outputs ? "concluded sets" : "in sets", Column::Kind::Name}}};
    for (std::size_t i = 0; i < trial.base.variables.size(); ++i) {
        const fuzzy::Variable& variable = trial.base.variables[i];
        const fuzzy::VariableState& state = trial.evaluation.variables[i];
        if (variable.role == role) {
            table.add({{variable.name},
                       {state.value ? fuzzy_value(*state.value) : std::string{kAbsent},
                        of_outputs ? Style::Bold : Style::Plain},
                       {fuzzy_value(variable.low) + " to " + fuzzy_value(variable.high)},
                       sets_cell(variable, of_outputs ? state.levels : state.memberships)});
        }
    }
    return table.render(terminal);
}

/// The variable of the weakest condition, where there are several and the rule is not fully met.
std::string limit_of(const RulesTrial& trial, const fuzzy::Rule& rule, double strength) {
    if (rule.conditions.size() > 1 && strength < 1) {
        for (const auto& [variable, set] : rule.conditions) {
            if (trial.evaluation.variables[variable].memberships[set] == strength) {
                return trial.base.variables[variable].name;
            }
        }
    }
    return "";
}

std::string strengths_table(const RulesTrial& trial, const Terminal& terminal) {
    Table table{{{"line"},
                 {"if", Column::Kind::Name},
                 {"then", Column::Kind::Text},
                 {"strength"},
                 {"", Column::Kind::Text, 2},
                 {"limited by", Column::Kind::Text, 1}}};
    for (std::size_t i = 0; i < trial.base.rules.size(); ++i) {
        const fuzzy::Rule& rule = trial.base.rules[i];
        const double strength = trial.evaluation.strengths[i];
        const Style style = strength > 0 ? Style::Plain : Style::Dim;
        table.add({{std::to_string(rule.line), style},
                   {trial.base.condition_text(rule), style},
                   {trial.base.conclusion_text(rule), style},
                   {fuzzy_degree(strength), style},
                   {bar(strength, kBarWidth), Style::Accent},
                   {limit_of(trial, rule, strength), style}});
    }
    return table.render(terminal);
}

/// Empty if there is nothing to remark on.
std::string remark_on(const RulesTrial& trial, std::size_t index) {
    const fuzzy::Variable& variable = trial.base.variables[index];
    const std::optional<double>& value = trial.evaluation.variables[index].value;
    if (variable.role == fuzzy::Role::Unused) {
        return "No rule uses " + variable.name + ".";
    }
    if (!value) {
        return "No rule for " + variable.name + " fires, so it has no value.";
    }
    const auto given = trial.inputs.find(variable.name);
    if (given != trial.inputs.end() && given->second != *value) {
        return fmt::format("{} = {} is outside its range, and counts as {}.", variable.name,
                           given->second, *value);
    }
    return "";
}

} // namespace

std::string rules_table(const RulesTrial& trial, const Terminal& terminal) {
    const std::vector<double>& strengths = trial.evaluation.strengths;
    const auto firing = std::count_if(strengths.begin(), strengths.end(),
                                      [](double strength) { return strength > 0; });
    const std::string title =
        fmt::format("{}{} of {} firing, defuzzified by {}",
                    trial.base.name.empty() ? "" : trial.base.name + ": ", firing,
                    counted(std::ssize(strengths), "rule"), name_of(trial.defuzzifier));
    std::string remarks;
    for (std::size_t i = 0; i < trial.base.variables.size(); ++i) {
        if (const std::string remark = remark_on(trial, i); !remark.empty()) {
            remarks += terminal.paragraph(remark);
        }
    }
    return terminal.paragraph(title, Style::Bold) + "\n" +
           variables_table(trial, fuzzy::Role::Input, terminal) + "\n" +
           strengths_table(trial, terminal) + "\n" +
           variables_table(trial, fuzzy::Role::Output, terminal) + (remarks.empty() ? "" : "\n") +
           remarks;
}

} // namespace stepprof::render
