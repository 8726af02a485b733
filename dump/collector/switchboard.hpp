#pragma once

#include "dump/collector/regions.hpp"

namespace stepprof::collector {

/// Switches the regions of one process off and on. A thread follows at the next cut.
class Switchboard {
public:
    Switchboard(const arena::View& view, const Description& description, Regions& regions)
        : view_{view}, description_{description}, regions_{regions} {}

    /// The last pattern that matches a region decides. Returns how many these match. This and the
    /// next throw Corrupt.
    std::int64_t add(const std::vector<std::string>& patterns, bool on);

    /// Applies the patterns to the regions that are new. Returns whether it has switched any off.
    bool keep_up();

    [[nodiscard]] bool is_in_use() const { return !switches_.empty(); }

private:
    struct Switch {
        std::string pattern;
        bool on;
    };

    /// Null for a name that is not that of a region which can be switched.
    const std::string* name_of(std::size_t position);

    arena::View view_;
    const Description& description_;
    Regions& regions_;
    std::vector<Switch> switches_;
    std::size_t names_seen_ = 0;
};

} // namespace stepprof::collector
