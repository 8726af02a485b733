#pragma once

// Reading the runs that a command is given, and saying what they lack.

#include "analysis/query/profile_builder.hpp"
#include "utils/base/error.hpp"
#include "utils/cli/command.hpp"
#include "utils/cli/crew.hpp"

namespace stepprof::cli {

/// --skip-damaged
class Input {
public:
    void declare(Arguments& arguments);

    [[nodiscard]] analysis::OnDamage on_damage() const;
    [[nodiscard]] bool skips_damage() const { return skip_damaged_; }

    /// Throws an Error if the query selects nothing.
    [[nodiscard]] analysis::Reading read(const std::string& path,
                                         const analysis::Query& query) const;

    /// Gives each snapshot of a run to `take`, if that is set.
    [[nodiscard]] analysis::Overview
    survey(const std::string& path, const std::function<void(const model::Snapshot&)>& take = {},
           model::Series series = model::Series::Interval) const;

    /// Visits the intervals of a run. Throws an Error if nothing in them is selected. What is not
    /// selected may be left out, or come without its large tables.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    analysis::Overview visit(const std::string& path, const Selection& selection,
                             const std::function<void(const model::Snapshot&)>& take) const;

    /// As read(), for each run of a set of repeats. Says so if one of them is not complete.
    [[nodiscard]] std::vector<analysis::Reading> read_repeats(const std::string& path,
                                                              const analysis::Query& query) const;

private:
    bool skip_damaged_ = false;
};

/// Throws an Error that says why, if the query has selected nothing of the run.
void require_selected(const analysis::Run& run, const analysis::Reading& reading);

/// Says so if runs that count as repeats were not made in the same way.
void check_repeats(const std::string& path, const std::vector<const analysis::Reading*>& repeats);

/// For the commands whose results do not mark what is estimated, and have no sampled functions.
void tell_of_estimates(const std::string& path, const analysis::Overview& overview);

} // namespace stepprof::cli
