#pragma once

// What is found in a trace, for people and for scripts.

#include "analysis/render/document.hpp"
#include "analysis/render/table.hpp"
#include "analysis/trace/timeline.hpp"
#include "analysis/trace/waits.hpp"

namespace stepprof::render {

/// `hidden_rows` is how many have been cut without the user's asking.
std::string waits_table(const trace::Waits& waits, std::size_t hidden_rows,
                        const Terminal& terminal);
Document waits_document(const trace::Waits& waits);

/// In the form that analysis/trace/timeline.hpp describes.
Json timeline_object(const trace::Timeline& timeline);

Json summary_object(const trace::Summary& summary);

/// A sentence for each thing that the trace lacks.
std::vector<std::string> trace_warnings(const trace::Summary& summary);

} // namespace stepprof::render
