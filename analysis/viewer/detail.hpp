#pragma once

// How much a page holds. The limits keep it small enough to copy and quick to draw.

#include "analysis/trace/timeline.hpp"

#include <algorithm>
#include <cstddef>

namespace stepprof::viewer {

struct Detail {
    std::size_t paths = 12'000;
    std::size_t regions = 4'000;
    std::size_t series_regions = 40;
    std::size_t series_points = 1'000;
    std::size_t grid_regions = 8;
    std::size_t grid_rows = 512;
    std::size_t grid_cells = 128'000;
    std::size_t matrix_side = 256;
    std::size_t landscape_regions = 16;
    std::size_t landscape_ranks = 128;
    std::size_t speedup_paths = 200;
    std::size_t source_bytes = 4'000'000;
    trace::TimelineLimits timeline;

    /// What each of so many runs may have, so that together they take about as much as one.
    [[nodiscard]] Detail shared_among(std::size_t runs) const {
        Detail share = *this;
        for (std::size_t* limit :
             {&share.paths, &share.regions, &share.grid_cells, &share.source_bytes}) {
            *limit = std::max<std::size_t>(1, *limit / runs);
        }
        share.timeline = timeline.shared_among(runs);
        share.grid_rows = std::min(grid_rows, share.grid_cells);
        while (share.matrix_side * share.matrix_side * runs > 2 * matrix_side * matrix_side) {
            share.matrix_side /= 2;
        }
        return share;
    }
};

/// A row of items, such as ranks or steps, cut into at most `most` blocks of neighbours.
class Blocks {
public:
    Blocks(std::size_t items, std::size_t most)
        : items_{items}, width_{std::max<std::size_t>(1, (items + most - 1) / most)} {}

    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] std::size_t count() const { return (items_ + width_ - 1) / width_; }
    [[nodiscard]] std::size_t of(std::size_t item) const { return item / width_; }
    [[nodiscard]] std::size_t first(std::size_t block) const { return block * width_; }
    [[nodiscard]] std::size_t last(std::size_t block) const {
        return std::min(items_, first(block + 1)) - 1;
    }

private:
    std::size_t items_;
    std::size_t width_;
};

} // namespace stepprof::viewer
