#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/snapshots.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

using namespace stepprof;
using test::check_golden;
using test::has;
using test::reading_of;
using test::snapshot_of;

namespace {

constexpr Nanoseconds kMs = kMillisecond;

analysis::Reading solver(Nanoseconds halo, int threads, const std::string& name = "halo") {
    std::vector<model::Snapshot> run;
    for (std::int64_t step = 0; step < 4; ++step) {
        std::vector<test::Spent> spent{
            {"step", kMs}, {"step/" + name, halo * (step + 1), 1000}, {"", kMs}};
        for (int thread = 0; thread < threads; ++thread) {
            spent.push_back({"step/forces", 40 * kMs / threads, 1, thread});
        }
        run.push_back(snapshot_of({step, "solve", step}, spent));
        run.back().processes[0].ending = step < 3 ? model::Ending::Dump : model::Ending::Exit;
        run.back().processes[0].begin = step == 0 ? 0 : run[run.size() - 2].processes[0].end;
        run.back().processes[0].end += run.back().processes[0].begin;
    }
    analysis::Query query;
    query.trends = true;
    return reading_of(run, query);
}

} // namespace

TEST_CASE("the report is a tree with units and bars and sparklines") {
    check_golden("report.txt", render::report_table(solver(4 * kMs, 2), 0, {.width = 100}));
}

TEST_CASE("the diff shows the largest change first") {
    const auto diff = analysis::compare({"base", {solver(kMs, 1)}},
                                        {"new", {solver(3 * kMs, 1, "exchange")}}, {});
    check_golden("diff.txt", render::diff_table(diff, 0, {.width = 100}));
}

TEST_CASE("a gate names what failed in a table and in Markdown") {
    analysis::DiffSide before{"base", {}};
    analysis::DiffSide after{"new", {}};
    for (Nanoseconds noise = 0; noise < 80'000; noise += 10'000) {
        before.repeats.push_back(solver(kMs + noise, 1, "a|b*"));
        after.repeats.push_back(solver(2 * kMs + noise, 1, "a|b*"));
        after.repeats.back().overview.metadata["compiler"] = "new";
    }
    const auto diff = analysis::compare(before, after, {.fail_above = 0.05});
    check_golden("gate.txt", render::diff_table(diff, 0, {.width = 100}));
    check_golden("gate.md", render::diff_markdown(diff, 0));
}

TEST_CASE("the speedup profile shows which regions scale") {
    const auto speedup = analysis::speedup_profile({solver(kMs, 1), solver(kMs, 4)});
    check_golden("speedup.txt", render::speedup_table(speedup, 0, {.width = 100}));
}

TEST_CASE("every table fits the terminal") {
    const render::Terminal terminal{.width = GENERATE(std::size_t{60}, 80, 100, 132)};
    analysis::Reading reading = solver(kMs, 2, std::string(300, 'x') + "网格");
    reading.profile.counters.assign(16, "perf::PAGE-FAULTS");
    for (analysis::Row& row : reading.profile.sections.at(0).rows) {
        row.counters.assign(16, analysis::CounterFigures{123'456'789, 0});
    }
    const std::string text =
        render::report_table(reading, 3, terminal) +
        render::info_table(reading.overview, terminal) +
        render::diff_table(analysis::compare({"a", {reading}}, {"b", {reading}}, {}), 0, terminal) +
        render::speedup_table(analysis::speedup_profile({solver(kMs, 1), reading}), 0, terminal);
    for (std::size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
        const std::string line = text.substr(start, text.find('\n', start) - start);
        INFO(line);
        CHECK(display_width(line) <= terminal.width);
    }
}

TEST_CASE("names stay text in every format") {
    auto snapshot = snapshot_of({}, {{"x", 1}});
    snapshot.paths[1].name = "=a,\"b\"/c\x1b\xff";
    const analysis::Reading reading = reading_of({snapshot});
    const render::Document document = render::report_document(reading.profile);
    CHECK_THAT(render::report_table(reading, 0, {}), has(R"(=a,"b"/c\x1b\xff)"));
    std::string text;
    const auto write = [&text](std::string_view more) { text += more; };
    document.write_json(write);
    CHECK_THAT(text, has(R"(["=a,\"b\"/c\u001b�"])"));
    text.clear();
    document.write_csv_rows(write);
    CHECK(text == R"("'=a,""b""\/c\x1b\xff",1,1,1,,,false,1,1,1,1,1,1,1,0,0.0,,0,0,)"
                  "\n");
    CHECK(split(document.csv_heading(), ',').size() == 20);
}

TEST_CASE("a value that is not a number is shown as such and one that was not kept is not") {
    auto snapshot = snapshot_of({}, {{"x", 1}});
    snapshot.values = {{snapshot.threads.front().key, "residual", 1, 1, 1, 1,
                        std::numeric_limits<double>::quiet_NaN(), 0}};
    CHECK_THAT(render::report_table(reading_of({snapshot}), 0, {}), has(" nan\n"));
    snapshot.measured.last_values = false;
    CHECK_THAT(render::report_table(reading_of({snapshot}), 0, {}), has(" -\n") && !has("nan"));
}

TEST_CASE("deep trees are indented by number") {
    std::vector<std::size_t> depths(14);
    std::iota(depths.begin(), depths.end(), 1);
    depths.push_back(2);
    const auto branches = render::tree_branches(depths);
    CHECK(branches[2] == "│ └ ");
    CHECK_THAT(branches[13], has(" 14 "));
    CHECK(branches[14] == "└ ");
}
