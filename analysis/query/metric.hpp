#pragma once

#include "analysis/query/profile.hpp"

namespace stepprof::analysis {

/// A figure that is computed from a row's others, as in "ipc=PAPI_TOT_INS/PAPI_TOT_CYC".
class Metric {
public:
    /// The formula has numbers, + - * /, brackets, `time` in seconds, `calls`, and the profile's
    /// counters. Throws an Error that says where it goes wrong.
    Metric(std::string_view definition, const Profile& profile);

    [[nodiscard]] const std::string& name() const { return name_; }

    /// Nothing if it needs what was not measured, or divides by zero.
    [[nodiscard]] std::optional<double> of(const Row& row, bool inclusive) const;

private:
    class Parser;

    struct Step {
        enum class Kind { Number, Time, Calls, Counter, Add, Subtract, Multiply, Divide };

        Kind kind = Kind::Number;
        double number = 0;
        std::size_t counter = 0;
    };

    [[nodiscard]] double operand(const Step& step, const Row& row, bool inclusive) const;

    std::string name_;
    model::Measured measured_;
    std::vector<Step> steps_; ///< In postfix order.
};

} // namespace stepprof::analysis
