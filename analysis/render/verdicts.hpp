#pragma once

#include "analysis/contract/checker.hpp"
#include "analysis/render/document.hpp"
#include "analysis/render/table.hpp"

namespace stepprof::render {

/// A line for each spell of intervals with one verdict, and then the summary.
std::string check_table(const contract::Check& check, const Terminal& terminal);
Document check_document(const contract::Check& check);

// For a live run: the lines are printed as they come, and the summary at its end.
std::string verdict_heading(const Terminal& terminal);
std::string verdict_line(const contract::Verdict& verdict, const Terminal& terminal);
std::string check_summary(const contract::Check& check, const Terminal& terminal);

/// A row of the document, on one line.
std::string verdict_json(const contract::Verdict& verdict);

/// Why it is a violation or has no grade, as printable text. Empty if it keeps the contract.
std::string evidence_of(const contract::Verdict& verdict);

/// "kept", "violated" or "inconclusive".
std::string_view outcome_word(contract::Outcome outcome);

/// The outcome and its grounds, in a sentence or two.
std::string outcome_sentence(const contract::Check& check);

} // namespace stepprof::render
