#include "analysis/query/profile_builder.hpp"
#include "analysis/run/parts.hpp"

namespace stepprof::analysis {

// NOLINTNEXTLINE(misc-use-internal-linkage): lookup by argument skips unnamed namespaces
auto fields_of(Either<Query> auto& query) {
    auto& [selection, by, flat, callers, compensate, trends, sampled] = query;
    return std::tie(selection, by, flat, callers, compensate, trends, sampled);
}

namespace {

/// Without a query, the profile is empty.
Reading read_series(const Run& run, model::Series series, const std::optional<Query>& query) {
    OverviewBuilder overview;
    std::optional<ProfileBuilder> profile;
    const auto start = [&] {
        overview = {};
        profile.emplace(query.value_or(Query{}));
    };
    const auto take = [&](std::string_view result, bool ends_bundle) {
        overview.add(wire::taken<OverviewBuilder>(result));
        profile->add_part(result);
        if (ends_bundle) {
            profile->close_ranks();
        }
    };
    std::vector<std::string> skipped;
    if (run.is_imported()) {
        start();
        skipped = run.for_each(series, [&](const model::Snapshot& snapshot) {
            overview.add(snapshot);
            if (query) {
                profile->add(snapshot);
            }
        });
    } else {
        skipped = read_in_parts(run, series, query ? query->selection : Selection{},
                                {read_part_of_run, to_wire(query), start, take});
    }
    return {overview.finish(run.listing(), skipped), std::move(profile.value()).finish()};
}

} // namespace

std::string read_part_of_run(std::string_view task) {
    using enum ProfileBuilder::Scope;
    const PartReader part{task};
    std::optional<Query> query;
    from_wire(part.request(), query);
    OverviewBuilder overview;
    ProfileBuilder profile{query.value_or(Query{}), part.is_whole_bundle() ? Bundle : PartOfBundle};
    std::string result = part.read([&](const model::Snapshot& snapshot) {
        overview.add(snapshot);
        if (query) {
            profile.add(snapshot);
        }
    });
    if (part.is_whole_bundle()) {
        profile.close_ranks();
    }
    wire::put(result, overview);
    return result + profile.to_bytes();
}

Reading read_run(const Run& run, const Query& query) {
    return read_series(run, query.series(), query);
}

Overview survey_run(const Run& run, model::Series series) {
    return read_series(run, series, std::nullopt).overview;
}

} // namespace stepprof::analysis
