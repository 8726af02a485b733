#pragma once

#include "analysis/diagnosis/evidence/course.hpp"
#include "analysis/query/profile_builder.hpp"

#include <memory>

namespace stepprof::diagnosis {

/// The snapshots of a run, or of a stretch of one, which can be gone through any number of times.
struct Source {
    using Visit = std::function<void(const model::Snapshot&)>;

    std::string name; ///< As a command would be given it.
    analysis::Listing listing;
    /// Returns the damage that it has read past.
    std::function<std::vector<std::string>(const Visit& visit)> for_each;
    Selection selection;
    bool is_imported = false;
    bool is_traced = false;

    [[nodiscard]] analysis::Reading read(analysis::Query query) const;
};

Source source_of(const analysis::Run& run, const Selection& selection);

Totals totals_of(const Source& source);

/// Throws an Error about `name` if the reading has no times, or nothing in it is selected.
void require_times(const analysis::Reading& reading, const std::string& name);

/// All that is known from a run's profile.
struct Observation {
    Source source;
    analysis::Reading reading;
    Totals totals;
    std::vector<Crew> crews;
    Course course;
};

/// `waits` are as for TotalsBuilder. Throws as require_times() does.
std::shared_ptr<const Observation> observe(Source source, const std::vector<std::string>& waits);

} // namespace stepprof::diagnosis
