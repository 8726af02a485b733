#include "analysis/foreign/exporters.hpp"
#include "utils/base/text.hpp"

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
            frame = frame.empty() ? "(no name)" : printable(frame);
            std::replace(frame.begin(), frame.end(), ';', ':');
        }
        text += fmt::format("{} {}\n", frames.empty() ? "(outside regions)" : joined(frames, ";"),
                            weight);
    }
    return text;
}

} // namespace stepprof::foreign
