#pragma once

#include "analysis/query/traffic.hpp"
#include "analysis/render/table.hpp"

namespace stepprof::render {

enum class Measure { Bytes, Messages };

/// Senders down and receivers across. Where there are more ranks than fit, a cell is a block of
/// them.
std::string heat_map(const analysis::Traffic& traffic, Measure measure, const Terminal& terminal);

} // namespace stepprof::render
