#pragma once

#include "analysis/render/document.hpp"
#include "dump/model/snapshot.hpp"

#include <unordered_map>

namespace stepprof::viewer {

/// The regions of a page, each once. The rest of the data refers to them by position, and the page
/// gives the first ones its most distinct colours.
class RegionTable {
public:
    /// The region that a path ends in. It is added if it is new.
    std::size_t index_of(const model::Path& path);

    /// An empty name stands for the time outside every region.
    std::size_t index_of(const std::string& name);

    [[nodiscard]] render::Json json() const;

private:
    std::vector<model::Path> regions_;
    std::unordered_map<std::string, std::size_t> positions_;
};

} // namespace stepprof::viewer
