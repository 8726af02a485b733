#pragma once

// What a rule base makes of some inputs, and why.

#include "analysis/fuzzy/inference.hpp"
#include "analysis/render/document.hpp"
#include "analysis/render/table.hpp"

namespace stepprof::render {

struct RulesTrial {
    fuzzy::RuleBase base;
    fuzzy::Inputs inputs; ///< As given, before they are clamped.
    fuzzy::Defuzzifier defuzzifier = fuzzy::Defuzzifier::Centroid;
    fuzzy::Evaluation evaluation;
};

std::string rules_table(const RulesTrial& trial, const Terminal& terminal);

Document rules_document(const RulesTrial& trial);

} // namespace stepprof::render
