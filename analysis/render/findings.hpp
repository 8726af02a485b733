#pragma once

#include "analysis/diagnosis/finding.hpp"
#include "analysis/render/document.hpp"
#include "analysis/render/table.hpp"

namespace stepprof::render {

/// `label` goes before it, as in "1.".
std::string finding_text(const diagnosis::Finding& finding, const std::string& label,
                         const Terminal& terminal);

/// Without `in_full`, a finding is only its summary, as for those that have been printed already.
std::string diagnosis_table(const diagnosis::Diagnosis& diagnosis, bool in_full,
                            const Terminal& terminal);

/// The goals, methods and subgoals.
std::string moves_text(const std::vector<diagnosis::Move>& moves, const Terminal& terminal);

/// The CSV's rows are the findings.
Document diagnosis_document(const diagnosis::Diagnosis& diagnosis, bool with_moves);

} // namespace stepprof::render
