#pragma once

// What `contract check` does about violations.

#include "analysis/contract/verdict.hpp"
#include "utils/cli/command.hpp"
#include "utils/cli/remote.hpp"

namespace stepprof::cli {

/// --after, and --exec, --set and --trace
class Reaction {
public:
    void declare(Arguments& arguments);

    /// Takes each verdict, in order, and acts once in each row of violations that is long enough.
    void see(const contract::Verdict& verdict, Remote& run) const;

    [[nodiscard]] std::int64_t streak() const { return streak_; }

private:
    std::int64_t streak_ = contract::kUsualStreak;
    std::optional<std::string> script_;
    std::vector<model::Setting> settings_;
    bool trace_ = false;
};

} // namespace stepprof::cli
