#include "analysis/viewer/page_data.hpp"

#include "analysis/render/documents.hpp"
#include "analysis/render/json_values.hpp"
#include "analysis/viewer/parts.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::viewer {
namespace {

/// What `stepprof info` prints.
Json info_part(const analysis::Overview& overview) {
    return Json::parse(render::info_document(overview).json());
}

Json findings_part(const std::optional<diagnosis::Diagnosis>& diagnosis) {
    if (!diagnosis) {
        return nullptr;
    }
    Json findings = Json::array();
    for (const diagnosis::Finding& finding : diagnosis->findings) {
        findings.push_back({{"fault", finding.fault},
                            {"summary", finding.summary()},
                            {"recoverable", render::or_null(finding.recoverable)},
                            {"share", render::or_null(finding.share())},
                            {"evidence", finding.evidence},
                            {"advice", finding.advice},
                            {"command", finding.command}});
    }
    std::vector<std::string> untested;
    for (const diagnosis::Gap& gap : diagnosis->untested) {
        untested.push_back(gap.text());
    }
    return {{"findings", std::move(findings)}, {"untested", untested}};
}

Json efficiency_part(const std::optional<analysis::EfficiencySection>& section) {
    if (!section || section->workers < 2) {
        return nullptr;
    }
    return {{"parallel", render::or_null(section->parallel)},
            {"load_balance", render::or_null(section->load_balance)},
            {"communication", render::or_null(section->communication)}};
}

std::vector<std::string> run_warnings(const RunFigures& run) {
    const analysis::Overview& overview = run.tree.overview;
    std::vector<std::string> warnings = overview.warnings;
    for (std::string& warning : analysis::timer_cost_warnings(run.tree.profile)) {
        warnings.push_back(std::move(warning));
    }
    if (!overview.missing_ranks.empty()) {
        warnings.push_back("there is nothing from ranks " +
                           elided(format_ranks(overview.missing_ranks), 200));
    }
    if (overview.merged > 0) {
        warnings.emplace_back(
            "some intervals were merged, and are missing from the views of steps");
    }
    if (const auto reduced = overview.reduced.description()) {
        warnings.push_back("the run is " + *reduced);
    }
    if (run.no_timeline) {
        warnings.push_back(printable(*run.no_timeline));
    }
    return warnings;
}

/// By their greatest share of any run, so that one that matters only at scale is among the first.
RegionTable regions_by_weight(const PageFigures& page) {
    std::vector<std::pair<double, const model::Path*>> shares;
    for (const RunFigures& run : page.runs) {
        const analysis::Section& section = run.flat.sections.front();
        for (const analysis::Row& row :
             std::span{section.rows}.first(std::min(section.rows.size(), page.detail.regions))) {
            shares.emplace_back(ratio(row.exclusive, section.work), &run.flat.paths[row.path]);
        }
    }
    std::stable_sort(shares.begin(), shares.end(),
                     [](const auto& left, const auto& right) { return left.first > right.first; });
    RegionTable regions;
    for (const auto& [share, path] : shares) {
        regions.index_of(*path);
    }
    return regions;
}

Json run_part(const RunFigures& run, const Detail& detail, RegionTable& regions) {
    const analysis::Profile& tree = run.tree.profile;
    const analysis::Section& section = tree.sections.front();
    return {{"label", printable(run.label)},
            {"repeats", run.repeats},
            {"info", info_part(run.tree.overview)},
            {"warnings", run_warnings(run)},
            {"elapsed", tree.measured.times ? Json(section.elapsed) : Json(nullptr)},
            {"ranks", section.ranks},
            {"threads", section.threads},
            {"steps", tree.steps},
            {"diagnosis", findings_part(run.diagnosis)},
            {"efficiency", efficiency_part(run.efficiency)},
            {"metrics", metrics_part(tree)},
            {"categories", categories_part(tree)},
            {"has_callers", run.has_callers},
            {"flat", profile_part(run.flat, detail.regions, regions)},
            {"tree", profile_part(tree, detail.paths, regions)},
            {"series", series_part(run.series, detail, regions)},
            {"grid", grid_part(run, regions)},
            {"traffic", traffic_part(run.traffic, detail)},
            {"landscape", landscape_part(run, detail, regions)},
            {"trace", trace_part(run, regions)},
            {"clusters", clusters_part(run.behaviour)},
            {"contract", contract_part(run.behaviour, detail)},
            {"diff", nullptr}};
}

} // namespace

Json kept_of(std::size_t kept, std::size_t all, std::string_view noun) {
    if (kept == all) {
        return nullptr;
    }
    return fmt::format("The page holds the {} costliest of {}.",
                       format_count(static_cast<std::int64_t>(kept)),
                       counted(static_cast<std::int64_t>(all), noun));
}

Json sentences(std::initializer_list<Json> candidates) {
    Json list = Json::array();
    std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(list),
                 [](const Json& sentence) { return !sentence.is_null(); });
    return list;
}

std::string page_data(const PageFigures& page) {
    RegionTable regions = regions_by_weight(page);
    Json runs = Json::array();
    for (const RunFigures& run : page.runs) {
        runs.push_back(run_part(run, page.detail, regions));
    }
    for (std::size_t i = 0; i < page.diffs.size(); ++i) {
        runs[i + 1]["diff"] = diff_part(page.diffs[i], page.detail, regions);
    }
    Json data{{"selection", printable(format_selection(page.selection))},
              {"runs", std::move(runs)},
              {"speedup",
               page.speedup ? speedup_part(*page.speedup, page.detail, regions) : Json(nullptr)}};
    data["regions"] = regions.json();
    return data.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace stepprof::viewer
