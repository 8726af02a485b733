#pragma once

// Min-max inference.

#include "analysis/fuzzy/defuzzifier.hpp"
#include "analysis/fuzzy/rule_base.hpp"

#include <map>
#include <optional>

namespace stepprof::fuzzy {

using Inputs = std::map<std::string, double, std::less<>>;

/// How one variable stood.
struct VariableState {
    /// An input clamped to its range, or an output defuzzified.
    std::optional<double> value;
    /// Of the value in each set. Without a value they are 0.
    std::vector<double> memberships;
    /// For an output, the strongest rule that concludes each set.
    std::vector<double> levels;
};

struct Evaluation {
    /// Every output. One has no value if none of its rules fires.
    std::map<std::string, std::optional<double>, std::less<>> outputs;
    std::vector<double> strengths;        ///< From 0 to 1, in the order of RuleBase::rules.
    std::vector<VariableState> variables; ///< In the order of RuleBase::variables.
};

/// Returns the variable's index. Throws an Error if it is unknown or an output, or if the value is
/// NaN. A variable that no rule uses may be given, and an infinite value is clamped as any other.
std::size_t check_input(const RuleBase& base, std::string_view name, double value);

/// Throws an Error if an input is missing, or fails check_input. A rule that tests an output sees
/// its defuzzified value, and does not fire if there is none.
Evaluation evaluate(const RuleBase& base, const Inputs& inputs,
                    Defuzzifier defuzzifier = Defuzzifier::Centroid);

} // namespace stepprof::fuzzy
