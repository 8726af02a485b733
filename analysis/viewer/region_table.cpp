#include "analysis/viewer/region_table.hpp"

#include "analysis/render/cells.hpp"
#include "analysis/render/json_values.hpp"
#include "utils/base/filter.hpp"
#include "utils/base/text.hpp"

namespace stepprof::viewer {
namespace {

/// What a selection file needs to match the name. TOML cannot hold invalid UTF-8, so where a name
/// is not printable, its odd bytes become wildcards.
std::string selection_pattern(const std::string& name) {
    std::string pattern = literal_pattern(name);
    if (printable(name) != name) {
        std::replace_if(
            pattern.begin(), pattern.end(), [](char byte) { return byte < ' ' || byte > '~'; },
            '?');
    }
    return pattern;
}

} // namespace

std::size_t RegionTable::index_of(const model::Path& path) {
    const auto [position, added] = positions_.try_emplace(path.name, regions_.size());
    if (added) {
        regions_.push_back(path);
    }
    return position->second;
}

std::size_t RegionTable::index_of(const std::string& name) {
    return index_of({model::kEmptyPath, name, Category::User, "", 0});
}

render::Json RegionTable::json() const {
    render::Json list = render::Json::array();
    for (const model::Path& region : regions_) {
        if (region.name.empty()) {
            list.push_back({{"name", render::kOutsideRegions}, {"category", "outside"}});
            continue;
        }
        render::Json entry{{"name", printable(region.name)},
                           {"category", kCategoryWords[static_cast<std::size_t>(region.category)]}};
        if (const std::string pattern = selection_pattern(region.name);
            pattern != printable(region.name)) {
            entry["pattern"] = pattern;
        }
        if (!region.file.empty()) {
            entry["source"] = render::place_of(region.file, region.line);
        }
        list.push_back(std::move(entry));
    }
    return list;
}

} // namespace stepprof::viewer
