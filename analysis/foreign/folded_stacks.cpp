#include "analysis/foreign/exporters.hpp"
#include "analysis/render/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::foreign {

std::string folded_stacks(const analysis::Profile& profile, std::optional<std::size_t> counter) {
    std::string text;
    for (const analysis::Row& row : profile.sections.front().rows) {
        const std::int64_t weight = row.exclusive_of(counter);
        if (weight == 0 || row.idle) {
            continue;
        }
        std::vector<std::string> frames = profile.names(row);
        for (std::string& frame : frames) {
            frame = render::region_name(frame);
            std::replace(frame.begin(), frame.end(), ';', ':');
        }
        text += fmt::format(
            "{} {}\n", frames.empty() ? std::string{render::kOutsideRegions} : joined(frames, ";"),
            weight);
    }
    return text;
}

} // namespace stepprof::foreign
