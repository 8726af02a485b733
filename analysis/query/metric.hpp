#pragma once

#include "analysis/query/formula.hpp"
#include "analysis/query/profile.hpp"

namespace stepprof::analysis {

/// A figure that is computed from a row's others, as in "ipc=PAPI_TOT_INS/PAPI_TOT_CYC".
class Metric {
public:
    /// The formula may use `time` in seconds, `calls`, and the profile's counters. Throws an Error
    /// that says where it goes wrong.
    Metric(std::string_view definition, const Profile& profile);

    [[nodiscard]] const std::string& name() const { return name_; }

    /// Nothing if it needs what was not measured, or divides by zero.
    [[nodiscard]] std::optional<double> of(const Row& row, bool inclusive) const;

private:
    std::string name_;
    model::Measured measured_;
    Formula formula_;
};

} // namespace stepprof::analysis
