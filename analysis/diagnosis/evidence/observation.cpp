#include "analysis/diagnosis/evidence/observation.hpp"

#include "analysis/trace/trace.hpp"
#include "utils/base/error.hpp"

namespace stepprof::diagnosis {

analysis::Reading Source::read(analysis::Query query) const {
    query.selection = selection;
    analysis::OverviewBuilder overview;
    analysis::ProfileBuilder profile{std::move(query)};
    const std::vector<std::string> skipped = for_each([&](const model::Snapshot& snapshot) {
        overview.add(snapshot);
        profile.add(snapshot);
    });
    return {overview.finish(listing, skipped), std::move(profile).finish()};
}

Source source_of(const analysis::Run& run, const Selection& selection) {
    return {
        run.path().string(),
        run.listing(),
        [run](const Source::Visit& visit) { return run.for_each(model::Series::Interval, visit); },
        selection,
        run.is_imported(),
        trace::has_trace(run)};
}

Totals totals_of(const Source& source) {
    TotalsBuilder totals{source.selection};
    source.for_each([&totals](const model::Snapshot& snapshot) { totals.add(snapshot); });
    return std::move(totals).finish({});
}

void require_times(const analysis::Reading& reading, const std::string& name) {
    about(name, [&reading] {
        if (reading.profile.sections.empty()) {
            const std::string options = format_selection(reading.profile.query.selection);
            throw Error{options.empty() ? "it has published nothing"
                                        : "nothing in it matches " + options};
        }
        reading.profile.require_times();
    });
}

std::shared_ptr<const Observation> observe(Source source, const std::vector<std::string>& waits) {
    auto run = std::make_shared<Observation>();
    TotalsBuilder totals{source.selection};
    Source with_totals = source;
    with_totals.for_each = [&](const Source::Visit& visit) {
        return source.for_each([&](const model::Snapshot& snapshot) {
            visit(snapshot);
            totals.add(snapshot);
        });
    };
    run->reading = with_totals.read({});
    require_times(run->reading, source.name);
    run->totals = std::move(totals).finish(waits);
    run->crews = crews_of(run->totals);

    CourseBuilder course{run->totals, run->crews, source.selection};
    source.for_each([&course](const model::Snapshot& snapshot) { course.add(snapshot); });
    run->course = std::move(course).finish();
    run->source = std::move(source);
    return run;
}

} // namespace stepprof::diagnosis
