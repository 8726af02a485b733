#include "analysis/render/json_values.hpp"
#include "analysis/render/traces.hpp"
#include "analysis/viewer/parts.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::viewer {
namespace {

Json timeline_reductions(const trace::Timeline& timeline) {
    Nanoseconds resolution = 0;
    for (const trace::Timeline::Row& row : timeline.threads) {
        resolution = std::max(resolution, row.resolution);
    }
    const auto say = [](bool applies, const std::string& sentence) {
        return applies ? Json(sentence) : Json(nullptr);
    };
    const trace::Timeline::Reduced& reduced = timeline.reduced;
    Json list = sentences(
        {say(reduced.bars, fmt::format("Each {} of a bar shows one of the things done in it.",
                                       format_duration(resolution))),
         say(reduced.messages, fmt::format("The lines are a sample of {} of {}.",
                                           format_count(std::ssize(timeline.messages)),
                                           counted(timeline.summary.messages, "message"))),
         kept_of(timeline.waits.size(), static_cast<std::size_t>(timeline.wait_count), "wait"),
         say(reduced.intervals, "Only some steps are marked.")});
    if (!list.empty()) {
        list.push_back("--window or --steps gives a part in full.");
    }
    return list;
}

Json source_files(const Sources& sources) {
    Json files = Json::array();
    for (const auto& [name, text, note] : sources) {
        files.push_back({{"name", name}, {"text", render::or_null(text)}, {"note", note}});
    }
    return files;
}

} // namespace

Json trace_part(const RunFigures& run, RegionTable& regions) {
    if (!run.timeline) {
        return nullptr;
    }
    const trace::Timeline& timeline = *run.timeline;
    Json part = render::timeline_object(timeline);

    // Regions have to be those of the page, for their colours and their printable names.
    Json& paths = part["paths"];
    paths.erase("name");
    paths.erase("category");
    for (const model::Path& path : timeline.paths) {
        paths["region"].push_back(regions.index_of(path));
    }
    part["routines"].clear();
    for (const std::optional<std::string>& name : timeline.load.routines) {
        part["routines"].push_back(name ? Json(regions.index_of(*name)) : Json(nullptr));
    }
    part["reduced"] = timeline_reductions(timeline);
    part["warnings"] = render::trace_warnings(timeline.summary);
    part["sources"] = run.sources ? source_files(*run.sources) : Json(nullptr);
    return part;
}

} // namespace stepprof::viewer
