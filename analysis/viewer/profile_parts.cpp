#include "analysis/render/json_values.hpp"
#include "analysis/render/report_parts.hpp"
#include "analysis/viewer/parts.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::viewer {
namespace {

using analysis::Profile;
using analysis::Row;
using Figure = std::optional<std::int64_t>;

/// A row's figure for each of the profile's metrics: the time if there is one, then the counters.
std::vector<Figure> figures_of(const Row& row, const Profile& profile, bool inclusive) {
    std::vector<Figure> figures;
    if (profile.measured.times) {
        const bool unknown = inclusive && row.basis == Row::Basis::Sampled;
        figures.push_back(unknown ? Figure{} : (inclusive ? row.inclusive : row.exclusive));
    }
    for (const auto& counter : row.counters) {
        figures.push_back(counter ? (inclusive ? counter->inclusive : counter->exclusive)
                                  : Figure{});
    }
    return figures;
}

Figure calls_of(const Row& row, const Profile& profile) {
    const bool counted =
        profile.measured.calls && row.basis != Row::Basis::Sampled && row.path != model::kEmptyPath;
    return counted ? row.calls : Figure{};
}

Json list_of(const std::vector<Figure>& figures) {
    Json list = Json::array();
    for (const Figure& figure : figures) {
        list.push_back(render::or_null(figure));
    }
    return list;
}

Json row_json(const Row& row, const Profile& profile) {
    Json fields{{"calls", render::or_null(calls_of(row, profile))},
                {"total", list_of(figures_of(row, profile, true))},
                {"self", list_of(figures_of(row, profile, false))}};
    if (profile.measured.times && !row.idle) {
        const analysis::Section& section = profile.sections.front();
        const analysis::RankSpread& spread = row.over_ranks;
        fields["share"] = render::or_null(render::share_of(row, section, profile.query.flat));
        if (section.ranks > 1 && spread.known) {
            fields["ranks"] = {{"min", spread.min},
                               {"mean", spread.mean},
                               {"max", spread.max},
                               {"slowest", spread.slowest},
                               {"imbalance", spread.imbalance()}};
        }
    }
    if (row.basis != Row::Basis::Measured) {
        fields["estimated"] = true;
    }
    if (row.idle) {
        fields["idle"] = true;
    }
    return fields;
}

/// The landscape's names for what heights_of() gives.
Json height_names(const Profile& profile) {
    Json names = Json::array();
    for (const char* kind : {"self", "total"}) {
        for (const Json& metric : metrics_part(profile)) {
            names.push_back(
                {{"name", fmt::format("{} {}", kind, metric["name"].get<std::string>())},
                 {"unit", metric["unit"]}});
        }
    }
    if (profile.measured.calls) {
        names.push_back({{"name", "calls"}, {"unit", "count"}});
    }
    return names;
}

std::vector<Figure> heights_of(const Row& row, const Profile& profile) {
    std::vector<Figure> heights = figures_of(row, profile, false);
    const std::vector<Figure> totals = figures_of(row, profile, true);
    heights.insert(heights.end(), totals.begin(), totals.end());
    heights.push_back(calls_of(row, profile));
    return heights;
}

} // namespace

Json metrics_part(const Profile& profile) {
    Json metrics = Json::array();
    if (profile.measured.times) {
        metrics.push_back({{"name", "time"}, {"unit", "ns"}});
    }
    for (const std::string& counter : profile.counters) {
        metrics.push_back({{"name", printable(counter)}, {"unit", "count"}});
    }
    return metrics;
}

Json categories_part(const Profile& tree) {
    std::map<std::string_view, Nanoseconds> times;
    Nanoseconds all = 0;
    for (const Row& row : tree.sections.front().rows) {
        if (!row.idle && row.exclusive > 0) {
            const auto category = static_cast<std::size_t>(tree.paths[row.path].category);
            times[row.path == model::kEmptyPath ? "outside" : kCategoryWords[category]] +=
                row.exclusive;
            all += row.exclusive;
        }
    }
    Json categories = Json::array();
    for (const auto& [name, time] : times) {
        categories.push_back({{"name", name}, {"time", time}, {"share", ratio(time, all)}});
    }
    return categories;
}

Json profile_part(Profile profile, std::size_t most_rows, RegionTable& regions) {
    const std::size_t all = profile.sections.front().rows.size();
    analysis::keep_top(profile, most_rows);
    Json rows = Json::array();
    std::map<model::PathId, std::size_t> positions;
    for (const Row& row : profile.sections.front().rows) {
        const model::Path& path = profile.paths[row.path];
        const auto parent = positions.find(path.parent);
        Json fields = row_json(row, profile);
        fields["region"] = regions.index_of(path);
        fields["parent"] = parent != positions.end() ? Json(parent->second) : Json(-1);
        if (row.path != model::kEmptyPath) {
            positions[row.path] = rows.size();
        }
        rows.push_back(std::move(fields));
    }
    const Json cut = kept_of(rows.size(), all, profile.query.flat ? "region" : "call path");
    return {{"rows", std::move(rows)}, {"reduced", sentences({cut})}};
}

Json landscape_part(const RunFigures& run, const Detail& detail, RegionTable& regions) {
    Json shown = Json::array();
    std::map<std::string, std::size_t> places;
    std::size_t all = 0;
    for (const Row& row : run.flat.sections.front().rows) {
        if (!row.idle && ++all <= detail.landscape_regions) {
            places[run.flat.paths[row.path].name] = shown.size();
            shown.push_back(regions.index_of(run.flat.paths[row.path]));
        }
    }

    const Profile& profile = run.by_rank;
    const Blocks blocks{profile.sections.size(), detail.landscape_ranks};
    Json metrics = profile.sections.empty() ? Json::array() : height_names(profile);
    std::vector values(metrics.size(), std::vector<Figure>(shown.size() * blocks.count()));
    for (std::size_t i = 0; i < profile.sections.size(); ++i) {
        for (const Row& row : profile.sections[i].rows) {
            if (const auto place = places.find(profile.paths[row.path].name);
                place != places.end()) {
                const std::vector<Figure> heights = heights_of(row, profile);
                for (std::size_t metric = 0; metric < values.size(); ++metric) {
                    Figure& value = values[metric][place->second * blocks.count() + blocks.of(i)];
                    value = std::max(value, heights[metric]);
                }
            }
        }
    }
    for (std::size_t metric = 0; metric < values.size(); ++metric) {
        metrics[metric]["values"] = list_of(values[metric]);
    }
    Json ranks = Json::array();
    for (std::size_t block = 0; block < blocks.count(); ++block) {
        ranks.push_back({{"first", profile.sections[blocks.first(block)].group.rank},
                         {"last", profile.sections[blocks.last(block)].group.rank}});
    }
    const Json joined = blocks.width() > 1
                            ? Json(fmt::format("A bar is the largest of {} ranks.", blocks.width()))
                            : Json(nullptr);
    return {{"regions", shown},
            {"ranks", std::move(ranks)},
            {"metrics", std::move(metrics)},
            {"reduced", sentences({kept_of(shown.size(), all, "region"), joined})}};
}

} // namespace stepprof::viewer
