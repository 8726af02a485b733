#pragma once

// Fuzzy variables and the rules over them. docs/rules.md describes the language.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof::fuzzy {

/// A trapezoid. A triangle is one whose top is a point.
struct Set {
    std::string name;
    double top_low = 0;
    double top_high = 0;
    double left = 0; ///< The width of the slope, so 0 is a vertical edge.
    double right = 0;

    /// From 0 to 1.
    [[nodiscard]] double membership(double value) const;
};

enum class Role {
    Unused, ///< In no rule.
    Input,  ///< Only tested.
    Output, ///< Set by a rule. Other rules may test it.
};

struct Variable {
    std::string name;
    double low = 0;
    double high = 0;
    std::vector<Set> sets;
    Role role = Role::Unused;
};

/// A variable and one of its sets, by their indices.
struct Clause {
    std::size_t variable = 0;
    std::size_t set = 0;
};

struct Rule {
    std::vector<Clause> conditions;
    Clause conclusion;
    std::size_t line = 0;
};

/// As parse_rules makes it. Variables and rules are in the order of the text.
struct RuleBase {
    std::string name; ///< Empty if the text gives none.
    std::vector<Variable> variables;
    std::vector<Rule> rules;
    /// The indices of the rules, grouped by output. A group follows those of the outputs it tests.
    std::vector<std::vector<std::size_t>> stages;

    [[nodiscard]] std::vector<Variable> inputs() const;
    [[nodiscard]] std::vector<Variable> outputs() const;

    /// The index of a variable. Throws an Error that gives the nearest name if there is none.
    [[nodiscard]] std::size_t index_of(std::string_view variable) const;

    /// As in "load == high && wait == long" and "action = shrink".
    [[nodiscard]] std::string condition_text(const Rule& rule) const;
    [[nodiscard]] std::string conclusion_text(const Rule& rule) const;
};

/// Throws an Error that begins with "`source_name`:LINE:COLUMN: ".
RuleBase parse_rules(std::string_view text, std::string_view source_name);

RuleBase read_rules(const std::filesystem::path& path);

} // namespace stepprof::fuzzy
