#pragma once

// From how strongly each set of an output is concluded to one number.

#include "analysis/fuzzy/rule_base.hpp"

#include <optional>
#include <span>

namespace stepprof::fuzzy {

enum class Defuzzifier {
    Centroid,     ///< Of the area under the clipped sets, within the variable's range.
    Height,       ///< The mean of the sets' peaks, weighted by their levels.
    MeanOfMaxima, ///< The mean of the values at which the clipped sets are highest.
};

/// "centroid", "height" or "mean-of-maxima", in either case. Throws an Error for anything else.
Defuzzifier defuzzifier_named(std::string_view name);

std::string_view name_of(Defuzzifier defuzzifier);

/// `levels` gives the height, from 0 to 1, at which each of the variable's sets is clipped. The
/// result is within the variable's range, or nothing if all are 0.
std::optional<double> defuzzify(const Variable& variable, std::span<const double> levels,
                                Defuzzifier defuzzifier);

} // namespace stepprof::fuzzy
