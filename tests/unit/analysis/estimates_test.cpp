#include "analysis/render/proposal.hpp"
#include "analysis/render/tables.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/snapshots.hpp"
#include "utils/base/filter_file.hpp"

using namespace stepprof;

namespace {

model::PathId add_function(model::Snapshot& snapshot, const std::string& name) {
    snapshot.paths.push_back({model::kEmptyPath, name, Category::User, "", 0});
    return static_cast<model::PathId>(snapshot.paths.size() - 1);
}

/// Of the calls of "at", 1,000 were probes, and none was timed in full.
model::Snapshot thinned_snapshot() {
    model::Snapshot snapshot =
        test::snapshot_of({}, {{"solve", 40 * kMillisecond},
                               {"solve/at(int*)", 60 * kMillisecond, 1'001'000},
                               {"", kSecond, 0}});
    model::Process& process = snapshot.processes.at(0);
    process.timer_cost_inner = 10;
    process.timer_cost_outer = 40;
    process.thinned_cost = 5;
    process.resident = 52'100'000;
    snapshot.estimates.push_back(
        {.key = {}, .path = 2, .payer = 1, .calls = 1'001'000, .probes = 1'000, .variance = 1e12});
    return snapshot;
}

const analysis::Row& row_named(const analysis::Profile& profile, const std::string& name) {
    const auto& rows = profile.sections.at(0).rows;
    const auto row = std::find_if(rows.begin(), rows.end(), [&](const auto& each) {
        return profile.paths[each.path].name == name;
    });
    REQUIRE(row != rows.end());
    return *row;
}

} // namespace

TEST_CASE("an estimate gives its error to its own times and to the exclusive time of its payer") {
    const analysis::Profile profile =
        test::reading_of({thinned_snapshot()}, {.selection = {}, .by = {}, .compensate = true})
            .profile;
    const analysis::Row& at = row_named(profile, "at(int*)");
    const analysis::Row& solve = row_named(profile, "solve");
    CHECK(at.basis == analysis::Row::Basis::Thinned);
    CHECK(solve.basis == analysis::Row::Basis::Measured);
    CHECK(at.inclusive_error == 1'960'000 + 5 * 1'000'000);
    CHECK(solve.exclusive_error == at.inclusive_error);
    CHECK(solve.inclusive_error == 0);
    CHECK(at.exclusive == 60 * kMillisecond - (5 * 1'000'000 + 10 * 1'000));
    CHECK(solve.exclusive == 40 * kMillisecond - (30 * 1'000 + 10));
}

TEST_CASE("sampled functions join a flat report and account for the time outside regions") {
    model::Snapshot snapshot = thinned_snapshot();
    snapshot.hits = {{{}, add_function(snapshot, "kernel"), 100, 800 * kMillisecond},
                     {{}, 1, 5, 40 * kMillisecond}};
    const analysis::Reading reading =
        test::reading_of({snapshot}, {.selection = {}, .by = {}, .flat = true, .sampled = true});
    CHECK(reading.profile.sections.at(0).rows.size() == 4);
    CHECK(row_named(reading.profile, "kernel").hits == 100);
    CHECK(row_named(reading.profile, "kernel").exclusive_error == 156'800'000);
    CHECK(row_named(reading.profile, "solve").calls == 1);
    CHECK(row_named(reading.profile, "").exclusive == 160 * kMillisecond);
    test::check_golden("estimates.txt", render::report_table(reading, 0, {}, {}));
    CHECK(test::reading_of({snapshot}).profile.sections.at(0).rows.size() == 3);
}

TEST_CASE("a proposal leaves out the tiny hot functions and says what that saves") {
    const std::vector profiles{
        test::reading_of({thinned_snapshot()}, analysis::proposal_query()).profile,
        test::reading_of({test::snapshot_of({}, {{"rare", 10, 9'999},
                                                 {"slow", 10 * kMillisecond, 10'000},
                                                 {"say \"hi\"", 10, 10'000},
                                                 {"app+0x10", 10, 10'000}})},
                         analysis::proposal_query())
            .profile};
    const analysis::Proposal proposal = analysis::propose(profiles, {});
    CHECK(proposal.functions.size() == 2);
    CHECK(proposal.nameless == 1);
    CHECK(proposal.time_saved == 5 * 1'000'000 + 40 * 1'000);

    Filter filter;
    add_toml_rules(render::proposal_toml(proposal), filter);
    CHECK_FALSE(filter.keeps("at(int*)", ""));
    CHECK_FALSE(filter.keeps("say \"hi\"", ""));
    CHECK(filter.keeps("at(int**)", ""));
}
