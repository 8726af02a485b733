#pragma once

// What `contract check` does about violations.

#include "analysis/contract/verdict.hpp"
#include "utils/cli/command.hpp"
#include "utils/cli/remote.hpp"

namespace stepprof::cli {

/// --streak, and --exec, --set and --trace
class Reaction {
public:
    void declare(Arguments& arguments);

    /// Takes each verdict, in order, and acts once in each row of violations that is long enough.
    /// For one that `is_old`, it acts only if the row is still going on.
    void see(const contract::Verdict& verdict, bool is_old, Remote& run);

    [[nodiscard]] std::int64_t streak() const { return streak_; }

private:
    std::int64_t streak_ = contract::kUsualStreak;
    std::optional<std::string> script_;
    std::vector<model::Setting> settings_;
    bool trace_ = false;
    std::set<std::string> acted_in_; ///< The phases whose present rows have had their reaction.
};

} // namespace stepprof::cli
