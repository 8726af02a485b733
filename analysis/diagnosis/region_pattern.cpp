#include "analysis/diagnosis/region_pattern.hpp"

#include "utils/base/filter.hpp"
#include "utils/base/function_names.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

bool matches_name(std::string_view pattern, const std::string& name) {
    return matches_pattern(pattern, name) || matches_pattern(pattern, without_signature(name));
}

} // namespace

bool matches_region(const std::string& pattern, const std::vector<model::Path>& paths,
                    PathId path) {
    if (path == model::kEmptyPath) {
        return false;
    }
    const model::Path& region = at_path(paths, path);
    const std::size_t slash = pattern.rfind('/');
    // A name may hold a slash itself.
    return matches_name(pattern, region.name) ||
           (slash != std::string::npos &&
            matches_name(trimmed(pattern.substr(slash + 1)), region.name) &&
            matches_region(std::string{trimmed(pattern.substr(0, slash))}, paths, region.parent));
}

std::vector<PathId> regions_matching(const std::string& pattern, const Totals& totals) {
    std::vector<PathId> found;
    for (PathId path = 1; path < totals.size(); ++path) {
        if (matches_region(pattern, totals.paths.all(), path) &&
            std::none_of(found.begin(), found.end(),
                         [&](PathId outer) { return totals.is_within(path, outer); })) {
            found.push_back(path);
        }
    }
    return found;
}

std::optional<Gap> gap_without_regions(const std::vector<std::string>& patterns,
                                       const std::string& origin, const Totals& totals) {
    for (const std::string& pattern : patterns) {
        if (regions_matching(pattern, totals).empty()) {
            std::vector<std::string> names;
            for (const model::Path& path : totals.paths.all()) {
                names.push_back(path.name);
            }
            const auto nearest = nearest_word(pattern, names);
            return Gap{{},
                       "The run has no region " + quote(pattern) + " (" + printable(origin) + ").",
                       nearest ? "Did you mean " + quote(*nearest) + "?"
                               : "See its regions with stepprof report."};
        }
    }
    return std::nullopt;
}

} // namespace stepprof::diagnosis
