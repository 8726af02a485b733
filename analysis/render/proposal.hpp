#pragma once

#include "analysis/query/proposal.hpp"
#include "analysis/render/document.hpp"

namespace stepprof::render {

/// What leaving the functions out would save, as a sentence.
std::string proposal_summary(const analysis::Proposal& proposal);

/// A selection file, with each function's figures as a comment.
std::string proposal_toml(const analysis::Proposal& proposal);

Document proposal_document(const analysis::Proposal& proposal);

} // namespace stepprof::render
