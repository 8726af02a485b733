#pragma once

#include "analysis/render/document.hpp"
#include "analysis/render/table.hpp"
#include "analysis/signature/classes.hpp"

namespace stepprof::render {

/// `by_step` shows the classes of steps in place of those of ranks.
std::string classes_table(const signature::RunClasses& run, bool by_step, const Terminal& terminal);
Document classes_document(const signature::RunClasses& run, bool by_step);

/// The members of a class, as in "0,4-7" or "solve 1-9,11-19".
std::string ranks_of_class(const signature::RunClasses& run, const signature::Members& members);
std::string steps_of_class(const signature::RunClasses& run, const signature::Members& members);

/// The intrinsics, and then a few of the regions' metrics that have been picked.
std::vector<std::size_t> shown_metrics(const signature::Classification& all);

/// With the unit that the metric has.
std::string format_metric(const signature::Metric& metric, double value);

} // namespace stepprof::render
