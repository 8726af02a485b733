#pragma once

#include "analysis/policy/controller.hpp"
#include "analysis/render/document.hpp"
#include "analysis/render/table.hpp"

namespace stepprof::render {

/// A line for each of its changes.
std::string turn_lines(const policy::Turn& turn, const Terminal& terminal);

Document turn_document(const policy::Turn& turn);

} // namespace stepprof::render
