#include "dump/model/path_table.hpp"

#include <algorithm>

namespace stepprof::model {

PathId PathTable::intern(const Path& path) {
    const std::size_t hash = std::hash<std::string>{}(path.name) + std::hash<PathId>{}(path.parent);
    for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
        const Path& known = (*this)[entry->second];
        if (known.parent == path.parent && known.name == path.name) {
            return entry->second;
        }
    }
    const auto id = static_cast<PathId>(paths_.size());
    paths_.push_back(path);
    by_hash_.emplace(hash, id);
    return id;
}

std::vector<PathId> PathTable::adopt(const std::vector<Path>& paths) {
    std::vector<PathId> ids(paths.size(), kEmptyPath);
    for (std::size_t i = 1; i < paths.size(); ++i) {
        const PathId parent = ids[static_cast<std::size_t>(paths[i].parent)];
        // The files of a run mostly list their paths in one order, which saves the lookup.
        if (const auto next = static_cast<std::size_t>(ids[i - 1]) + 1;
            next < paths_.size() && paths_[next].parent == parent &&
            paths_[next].name == paths[i].name) {
            ids[i] = static_cast<PathId>(next);
            continue;
        }
        Path path = paths[i];
        path.parent = parent;
        ids[i] = intern(path);
    }
    return ids;
}

std::vector<std::string> names_along(const std::vector<Path>& paths, PathId id) {
    std::vector<std::string> result;
    while (id != kEmptyPath) {
        const Path& path = paths[static_cast<std::size_t>(id)];
        result.push_back(path.name);
        id = path.parent;
    }
    std::reverse(result.begin(), result.end());
    return result;
}

} // namespace stepprof::model
