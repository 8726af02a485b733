#pragma once

#include "dump/model/snapshot.hpp"

#include <map>
#include <string>

namespace stepprof::test {

/// A sample as text, which a failed check prints readably: calls, time, and shortest..longest.
inline std::string describe(const model::Sample& sample) {
    std::string text = std::to_string(sample.calls) + "x " + std::to_string(sample.exclusive);
    if (sample.shortest != model::kNotMeasured || sample.longest != model::kNotMeasured) {
        text += " " + std::to_string(sample.shortest) + ".." + std::to_string(sample.longest);
    }
    return text;
}

/// As in "=0x 5, a=2x 30 10..20", by path.
inline std::string describe(const std::map<std::string, model::Sample>& samples) {
    std::string text;
    for (const auto& [path, sample] : samples) {
        text += (text.empty() ? "" : ", ") + path + "=" + describe(sample);
    }
    return text;
}

} // namespace stepprof::test
