#pragma once

// What has come of a request to a live run, for people and for scripts.

#include "analysis/render/document.hpp"
#include "analysis/render/table.hpp"
#include "analysis/run/actions.hpp"

namespace stepprof::render {

std::string action_table(const analysis::Action& action, const Terminal& terminal);
Document action_document(const analysis::Action& action);

/// What `info` gives of it too.
Json action_object(const analysis::Action& action);

} // namespace stepprof::render
