#pragma once

#include "analysis/viewer/figures.hpp"

namespace stepprof::viewer {

/// All the numbers of a page, as one JSON object. web/lib/data.js describes it.
std::string page_data(const PageFigures& page);

} // namespace stepprof::viewer
