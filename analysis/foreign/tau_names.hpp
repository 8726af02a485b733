#pragma once

// TAU writes a call path as "a => b", a source location as "[{file} {line,column}...]", and escapes
// nothing.

#include "dump/model/snapshot.hpp"

#include <map>
#include <optional>
#include <string_view>

namespace stepprof::foreign {

/// What an export calls the time outside every region. No escaped name is equal to it.
inline constexpr std::string_view kTauOutside = "[outside regions]";

/// The timers' names of a profile, taken apart.
class TauNames {
public:
    using Frames = std::vector<std::size_t>; ///< Outermost first.

    /// `names` has the position of each. Those of an export are `escaped`, and otherwise as given.
    TauNames(const std::map<std::string, std::size_t>& names, bool escaped);

    /// Empty for a row that only repeats the time of others, such as a sample.
    [[nodiscard]] const Frames& frames(std::size_t name) const { return frames_[name]; }

    /// Nothing for the time outside every region.
    [[nodiscard]] std::optional<model::Path> region(std::size_t frame) const {
        return regions_[frame];
    }

    [[nodiscard]] bool has_call_paths() const;
    [[nodiscard]] bool has_repeats() const;
    [[nodiscard]] bool has_throttled() const { return throttled_; }

private:
    std::vector<Frames> frames_;
    std::vector<std::optional<model::Path>> regions_;
    bool throttled_ = false;
};

/// Writes as %XX whatever TAU's format or tools would take for something else.
std::string escape_tau_name(std::string_view name);
std::string unescape_tau_name(std::string_view name);

} // namespace stepprof::foreign
