#pragma once

#include "dump/model/snapshot.hpp"

#include <string>
#include <unordered_map>
#include <vector>

namespace stepprof::model {

/// The regions of a path, outermost first.
std::vector<std::string> names_along(const std::vector<Path>& paths, PathId id);

/// Gives one id to each distinct path of names, whichever thread, rank or run it comes from.
/// Parents have lower ids than their children.
class PathTable {
public:
    PathTable() : paths_(1) {}

    /// The id of `path`, whose parent is an id of this table. It is added if it is new.
    PathId intern(const Path& path);

    /// Interns the paths of a snapshot or another table, and gives the id of each.
    std::vector<PathId> adopt(const std::vector<Path>& paths);

    [[nodiscard]] const Path& operator[](PathId id) const {
        return paths_[static_cast<std::size_t>(id)];
    }
    [[nodiscard]] const std::vector<Path>& all() const { return paths_; }

    [[nodiscard]] std::vector<std::string> names(PathId id) const {
        return names_along(paths_, id);
    }

private:
    std::vector<Path> paths_;
    std::unordered_multimap<std::size_t, PathId> by_hash_;
};

} // namespace stepprof::model
