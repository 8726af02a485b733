#pragma once

// From how far an interval is off its contract to a grade, by fuzzy rules.

#include "analysis/fuzzy/rule_base.hpp"

#include <optional>

namespace stepprof::contract {

/// In radii.
struct Distances {
    double application = 0; ///< Of the intrinsic that is farthest from its centroid.
    double system = 0;      ///< By which the rate falls short; 0 if it is delivered.
    double time = 0;        ///< Between the predicted time and the measured one.

    [[nodiscard]] double largest() const;
};

class Grader {
public:
    /// With the rule base of the Autopilot slides: 1, 1.5 and 2 radii give 1, 0.5 and 0.
    Grader();

    /// Throws an Error unless the rules set `contract`, and test only what a contract gives them.
    explicit Grader(fuzzy::RuleBase rules);

    /// From 0 to 1, or nothing if no rule fires.
    [[nodiscard]] std::optional<double> grade(const Distances& distances, std::int64_t step) const;

private:
    fuzzy::RuleBase rules_;
    std::vector<std::pair<std::string, std::size_t>> inputs_; ///< With the position of each offer.
    std::string output_;
};

Grader read_grader(const std::filesystem::path& path);

} // namespace stepprof::contract
