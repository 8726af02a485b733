#include "tests/support/catch.hpp"
#include "tests/support/snapshots.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

using namespace stepprof;
using analysis::Query;
using test::reading_of;
using test::snapshot_of;

namespace {

/// Each row as "path calls inclusive exclusive".
std::string rows_of(const analysis::Profile& profile, std::size_t section = 0) {
    std::vector<std::string> rows;
    for (const analysis::Row& row : profile.sections.at(section).rows) {
        rows.push_back(fmt::format("{} {} {} {}", joined(profile.paths.names(row.path), "/"),
                                   row.calls, row.inclusive, row.exclusive));
    }
    return joined(rows, ", ");
}

std::vector<model::Snapshot> three_phases() {
    return {
        snapshot_of({0, "setup", 0}, {{"mesh", 50}, {"", 1}}),
        snapshot_of({1, "solve", 1}, {{"step", 10}, {"step/dot", 20}, {"step/dot", 40, 1, 1}}),
        snapshot_of({2, "io", 1}, {{"write", 5}}),
        snapshot_of({3, "solve", 2}, {{"step", 10}, {"step/dot", 60}, {"step/halo", 200}}),
        snapshot_of({4}, {{"", 2}}),
    };
}

} // namespace

TEST_CASE("a tree has the costliest first and sums over threads") {
    const analysis::Profile profile = reading_of(three_phases()).profile;
    CHECK(rows_of(profile) == "step 2 340 20, step/halo 1 200 200, step/dot 3 120 120, mesh 1 50 "
                              "50, write 1 5 5,  0 3 3");
    const analysis::Row& dot = profile.sections[0].rows[2];
    CHECK(std::tuple{dot.threads, dot.mean_inclusive, dot.over_ranks.max} == std::tuple{2, 60, 80});
}

TEST_CASE("a flat profile counts a recursive region once") {
    Query query;
    query.flat = true;
    const auto run = snapshot_of({}, {{"f", 1}, {"f/g", 10}, {"f/g/f", 100}, {"g", 1000}});
    CHECK(rows_of(reading_of({run}, query).profile) == "g 2 1110 1010, f 2 111 101");
}

TEST_CASE("phases come in the order of the run and the unlabelled rest last") {
    Query query;
    query.by.phase = true;
    const analysis::Profile profile = reading_of(three_phases(), query).profile;
    std::vector<std::string> phases;
    phases.reserve(profile.sections.size());
    for (const analysis::Section& section : profile.sections) {
        phases.push_back(section.group.phase.value_or("none"));
    }
    CHECK(phases == std::vector<std::string>{"setup", "solve", "io", "none"});
    CHECK(profile.sections[1].elapsed == 300);
}

TEST_CASE("a selection by step leaves out the interval that has none") {
    Query query;
    query.selection.steps = Range{0, 1};
    const analysis::Profile profile = reading_of(three_phases(), query).profile;
    CHECK(rows_of(profile) == "mesh 1 50 50, step 1 70 10, step/dot 2 60 60, write 1 5 5,  0 1 1");
    CHECK(profile.sections[0].steps == 2);
}

TEST_CASE("ranks are matched by name and not by id") {
    const std::vector snapshots{snapshot_of({0, "", 0, 0, 2}, {{"a", 1}, {"b", 10}}),
                                snapshot_of({0, "", 0, 1, 2}, {{"b", 100}, {"a", 1000}})};
    CHECK(rows_of(reading_of(snapshots).profile) == "a 2 1001 1001, b 2 110 110");
    Query query;
    query.selection.ranks = {{1, 1}};
    CHECK(rows_of(reading_of(snapshots, query).profile) == "a 1 1000 1000, b 1 100 100");
}

TEST_CASE("a sum with a part that was not measured is not measured") {
    auto counted = snapshot_of({0, "solve"}, {{"a", 1}, {"a/b", 1}, {"c", 1}});
    counted.counters = {"faults"};
    for (model::Sample& sample : counted.samples) {
        sample.counts = {4};
    }
    const auto rows =
        reading_of({counted, snapshot_of({1}, {{"c", 0}})}).profile.sections.at(0).rows;
    CHECK(rows.at(0).counters.at(0).value().inclusive == 8);
    CHECK(rows.at(0).counters.at(0).value().exclusive == 4);
    CHECK_FALSE(rows.at(2).counters.at(0));
}

TEST_CASE("trends follow the steps and stay bounded") {
    Query query;
    query.trends = true;
    CHECK(reading_of(three_phases(), query).profile.sections.at(0).rows.at(0).trend ==
          std::vector<double>{0, 70, 270});

    std::vector<model::Snapshot> many;
    many.reserve(1000);
    for (std::int64_t step = 0; step < 1000; ++step) {
        many.push_back(snapshot_of({step, "solve", step}, {{"a", step < 496 ? 10 : 30}}));
    }
    std::vector<double> expected(63, 30);
    std::fill_n(expected.begin(), 31, 10);
    CHECK(reading_of(many, query).profile.sections.at(0).rows.at(0).trend == expected);
}

TEST_CASE("cutting a tree to its top rows keeps their parents") {
    analysis::Profile profile = reading_of(three_phases()).profile;
    analysis::keep_top(profile, 2);
    CHECK(rows_of(profile) == "step 2 340 20, step/halo 1 200 200");
}

TEST_CASE("a run is complete only if every rank exited") {
    CHECK(reading_of(three_phases()).overview.state == analysis::RunState::Complete);
    CHECK(reading_of({three_phases().front()}).overview.state == analysis::RunState::Incomplete);
    const analysis::Overview partial =
        reading_of({snapshot_of({0, "", 0, 1, 3}, {{"a", 1}})}).overview;
    CHECK(partial.state == analysis::RunState::Incomplete);
    CHECK(partial.missing_ranks == std::vector<Rank>{0, 2});
}

TEST_CASE("a serial bottleneck comes before a parallel region that has more time in sum") {
    analysis::Profile profile = reading_of({snapshot_of({}, {{"step", 1},
                                                             {"step/wide", 40},
                                                             {"step/wide", 40, 1, 1},
                                                             {"step/serial", 60},
                                                             {"", 500, 0, 1}})})
                                    .profile;
    const analysis::Row& step = profile.sections.at(0).rows.at(0);
    CHECK(std::tuple{step.threads, step.mean_inclusive} == std::tuple{1, 101});
    analysis::keep_top(profile, 2);
    CHECK(rows_of(profile) == "step 1 141 1, step/serial 1 60 60");
}

TEST_CASE("the spread over ranks includes those that took no part") {
    const auto rows =
        reading_of({snapshot_of({0, "", 0, 0, 3}, {{"a", 30}}),
                    snapshot_of({0, "", 0, 1, 3}, {{"a", 30}, {"a/b", 60}, {"a/b", 45, 1, 1}}),
                    snapshot_of({0, "", 0, 2, 3}, {{"a", 60}})})
            .profile.sections.at(0)
            .rows;
    const auto figures = [](const analysis::RankSpread& spread) {
        return std::tuple{spread.ranks, spread.min,     spread.mean,
                          spread.max,   spread.slowest, spread.imbalance()};
    };
    CHECK(figures(rows.at(0).over_ranks) == std::tuple{3, 30, 60, 90, 1, 0.5});
    CHECK(figures(rows.at(1).over_ranks) == std::tuple{1, 0, 20, 60, 1, 2.0});
}
