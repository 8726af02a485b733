#pragma once

// The parts of a page's data. web/lib/data.js describes their fields. A part is null where the run
// does not offer it, and has `reduced` where it holds less than the run does.

#include "analysis/viewer/figures.hpp"
#include "analysis/viewer/region_table.hpp"

namespace stepprof::viewer {

using render::Json;

Json metrics_part(const analysis::Profile& profile);
Json categories_part(const analysis::Profile& tree);
Json profile_part(analysis::Profile profile, std::size_t most_rows, RegionTable& regions);
Json landscape_part(const RunFigures& run, const Detail& detail, RegionTable& regions);

Json series_part(const analysis::StepSeries& series, const Detail& detail, RegionTable& regions);
Json grid_part(const RunFigures& run, RegionTable& regions);

Json traffic_part(const analysis::Traffic& traffic, const Detail& detail);

Json trace_part(const RunFigures& run, RegionTable& regions);

Json clusters_part(const Behaviour& behaviour);
Json contract_part(const Behaviour& behaviour, const Detail& detail);

Json diff_part(const analysis::Diff& diff, const Detail& detail, RegionTable& regions);
Json speedup_part(analysis::Speedup speedup, const Detail& detail, RegionTable& regions);

/// The sentence for a part that keeps only the costliest of its rows, or null if it has them all.
Json kept_of(std::size_t kept, std::size_t all, std::string_view noun);

/// The sentences that are not null, as a list.
Json sentences(std::initializer_list<Json> candidates);

} // namespace stepprof::viewer
