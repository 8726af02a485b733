#include "analysis/compare/diff.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/snapshots.hpp"

using namespace stepprof;
using analysis::Outcome;
using analysis::Verdict;
using test::reading_of;
using test::snapshot_of;
using Names = std::vector<std::string>;

namespace {

analysis::Reading one_run(const std::vector<test::Spent>& spent) {
    return reading_of({snapshot_of({}, spent)});
}

/// Eight launches, in which the times differ by up to 0.7%.
analysis::DiffSide eight_runs(const std::vector<test::Spent>& spent) {
    analysis::DiffSide side;
    for (int repeat = 0; repeat < 8; ++repeat) {
        std::vector<test::Spent> noisy = spent;
        for (test::Spent& entry : noisy) {
            entry.exclusive *= 1000 + repeat;
        }
        side.repeats.push_back(one_run(noisy));
    }
    return side;
}

analysis::Diff gate_on(const std::vector<test::Spent>& before,
                       const std::vector<test::Spent>& after) {
    return analysis::compare(eight_runs(before), eight_runs(after), {.fail_above = 0.05});
}

} // namespace

TEST_CASE("a diff ranks changes and never takes a missing region for zero") {
    const auto rows =
        analysis::compare({"a", {one_run({{"same", 100}, {"old", 30}, {"slow", 10}})}},
                          {"b", {one_run({{"same", 101}, {"new", 5}, {"slow", 90}})}}, {})
            .sections.at(0)
            .rows;
    REQUIRE(rows.size() == 4);
    CHECK(rows[0].path == Names{"slow"});
    CHECK(rows[0].change() == 80);
    CHECK(rows[0].judgement.verdict == Verdict::Inconclusive);
    CHECK(rows[1].judgement.verdict == Verdict::Removed);
    CHECK_FALSE(rows[1].after);
    CHECK(rows[2].judgement.verdict == Verdict::Added);
    CHECK_FALSE(rows[2].before);
}

TEST_CASE("a diff sums threads and averages ranks and takes the median of repeats") {
    const auto two_ranks = reading_of({snapshot_of({0, "", 0, 0, 2}, {{"a", 10}, {"a", 20, 1, 1}}),
                                       snapshot_of({0, "", 0, 1, 2}, {{"a", 50}})});
    const analysis::DiffSide repeats{
        "b", {one_run({{"a", 7}}), one_run({{"a", 900}}), one_run({{"a", 9}})}};
    const auto row = analysis::compare({"a", {two_ranks}}, repeats, {}).sections.at(0).rows.at(0);
    CHECK(row.before.value().exclusive == 40);
    CHECK(row.after.value().exclusive == 9);
}

TEST_CASE("parts of different lengths are compared per step") {
    std::vector<model::Snapshot> run;
    for (std::int64_t step = 0; step < 10; ++step) {
        run.push_back(snapshot_of({2 * step, "solve", step}, {{"a", step < 8 ? 10 : 25}}));
        run.push_back(snapshot_of({2 * step + 1, "io", step}, {{"b", 1}}));
    }
    const auto part = [&](const char* text) {
        analysis::Query query;
        query.selection = parse_part(text);
        return analysis::DiffSide{text, {reading_of(run, query)}};
    };
    const auto row = analysis::compare(part("@0:7"), part("solve@8:9"), {.per_step = true})
                         .sections.at(0)
                         .rows.at(0);
    CHECK(row.before.value().exclusive == 10);
    CHECK(row.after.value().exclusive == 25);
}

TEST_CASE("idle workers do not lead a diff and are never added or removed") {
    const auto rows =
        analysis::compare({"a", {one_run({{"work", 100}})}},
                          {"b", {one_run({{"work", 60}, {"work", 50, 1, 1}, {"", 900, 0, 1}})}}, {})
            .sections.at(0)
            .rows;
    REQUIRE(rows.size() == 2);
    CHECK(rows[1].path.empty());
    CHECK(rows[1].judgement.verdict == Verdict::Inconclusive);
}

TEST_CASE("several dumps of one step are one step and calls per step keep their fraction") {
    const auto part = reading_of({snapshot_of({0, "stage", 1}, {{"a", 10}}),
                                  snapshot_of({1, "stage", 1}, {{"a", 10}}),
                                  snapshot_of({2, "stage", 2}, {{"a", 10}})});
    const analysis::Cost cost = analysis::compare({"a", {part}}, {"b", {part}}, {.per_step = true})
                                    .sections.at(0)
                                    .rows.at(0)
                                    .after.value();
    CHECK(cost.exclusive == 15);
    CHECK(cost.calls == 1.5);
}

TEST_CASE("a gate fails only on what is both significant and above its threshold") {
    const analysis::Diff small =
        gate_on({{"a", 100}, {"b", 100}, {"c", 100}}, {{"a", 103}, {"b", 80}, {"c", 100}});
    const auto& rows = small.sections.at(0).rows;
    CHECK(small.gate.outcome == Outcome::Pass);
    CHECK(rows.at(0).judgement.verdict == Verdict::Faster);
    CHECK(rows.at(1).judgement.verdict == Verdict::Slower);
    CHECK(rows.at(2).judgement.verdict == Verdict::Same);
    CHECK(gate_on({{"a", 100}, {"b", 100}}, {{"a", 107}, {"b", 50}}).gate.outcome == Outcome::Fail);
}

TEST_CASE("a gate leaves out tiny regions and the start of MPI") {
    CHECK(gate_on({{"a", 1000}, {"tiny", 1}, {"MPI_Init", 500}},
                  {{"a", 1000}, {"tiny", 9}, {"MPI_Init", 900}})
              .gate.outcome == Outcome::Pass);
}

TEST_CASE("a gate sees in the total a slowdown that an added region brings") {
    const analysis::Diff diff = gate_on({{"a", 100}}, {{"a", 100}, {"new", 20}});
    CHECK(diff.gate.outcome == Outcome::Fail);
    CHECK(diff.sections.at(0).total.judgement.outcome == Outcome::Fail);
    CHECK(diff.sections.at(0).rows.at(0).judgement.verdict == Verdict::Added);
}

TEST_CASE("a gate with too few repeats or a run that was cut short is inconclusive") {
    analysis::DiffSide before = eight_runs({{"a", 100}});
    analysis::DiffSide after = before;
    after.repeats.back().overview.state = analysis::RunState::Incomplete;
    CHECK(analysis::compare(before, after, {}).gate.outcome == Outcome::Inconclusive);

    after = eight_runs({{"a", 200}});
    before.repeats.resize(3);
    after.repeats.resize(3);
    const analysis::Gate gate = analysis::compare(before, after, {}).gate;
    CHECK(gate.outcome == Outcome::Inconclusive);
    CHECK(gate.repeats_needed == 5);
}

TEST_CASE("a diff tells more calls from slower calls") {
    const auto rows = gate_on({{"a", 100, 10}, {"b", 100, 10}, {"c", 100, 10}},
                              {{"a", 400, 20}, {"b", 300, 30}, {"c", 200, 10}})
                          .sections.at(0)
                          .rows;
    CHECK(rows.at(0).changed() == analysis::Changed::Both);
    CHECK(rows.at(1).changed() == analysis::Changed::Calls);
    CHECK(rows.at(2).changed() == analysis::Changed::PerCall);
}

TEST_CASE("a diff of a counter judges the count and not the time") {
    const auto side = [](std::int64_t count) {
        model::Snapshot snapshot = snapshot_of({}, {{"a", 100}});
        snapshot.counters = {"misses"};
        snapshot.samples.at(0).counts = {count};
        return analysis::DiffSide{"runs", std::vector(6, reading_of({snapshot}))};
    };
    CHECK(analysis::compare(side(50), side(60), {}).gate.outcome == Outcome::Pass);
    CHECK(analysis::compare(side(50), side(60), {.counter = "misses"}).gate.outcome ==
          Outcome::Fail);
    CHECK_THROWS_WITH(analysis::compare(side(1), side(1), {.counter = "hits"}),
                      test::has("no counter 'hits'; its counters are misses"));
    CHECK_THROWS_WITH(analysis::compare(side(1), side(model::kNotMeasured), {.counter = "misses"}),
                      test::has("was not measured"));
}

TEST_CASE("a diff lists the metadata that differs but not what every run has its own of") {
    analysis::DiffSide before = eight_runs({{"a", 1}});
    analysis::DiffSide after = before;
    for (std::size_t i = 0; i < 8; ++i) {
        before.repeats[i].overview.metadata = {
            {"mesh", "fine"}, {"flags", "-O2"}, {"job", std::to_string(i)}};
        after.repeats[i].overview.metadata = {
            {"mesh", "fine"}, {"flags", "-O3"}, {"job", std::to_string(i + 8)}};
    }
    const auto facts = analysis::compare(before, after, {}).facts;
    REQUIRE(facts.size() == 1);
    CHECK(facts[0].key == "metadata.flags");
    CHECK(facts[0].after == Names{"-O3"});
}

TEST_CASE("a gate by phase sees a phase that is added") {
    analysis::Query query;
    query.by.phase = true;
    const model::Snapshot solve = snapshot_of({0, "solve", 1}, {{"a", 100}});
    const analysis::Diff diff = analysis::compare(
        {"", std::vector(8, reading_of({solve}, query))},
        {"",
         std::vector(8, reading_of({solve, snapshot_of({1, "output", 1}, {{"b", 50}})}, query))},
        {});
    CHECK(diff.gate.outcome == Outcome::Fail);
    CHECK(diff.whole.total.change() == 50);
}

TEST_CASE(
    "the total of a diff is the longest time of a rank between the start and the end of MPI") {
    const auto total = [](const std::vector<test::Spent>& first,
                          const std::vector<test::Spent>& second) {
        const analysis::DiffSide side{"",
                                      {reading_of({snapshot_of({0, "", 0, 0, 2}, first),
                                                   snapshot_of({0, "", 0, 1, 2}, second)})}};
        return analysis::compare(side, side, {}).sections.at(0).total.after.value().amount;
    };
    CHECK(total({{"solve", 100}, {"write", 80}}, {{"solve", 100}, {"MPI_Finalize", 80}}) == 180);
    CHECK(total({{"MPI_Init", 70}, {"solve", 100}}, {{"MPI_Init", 1}, {"solve", 100}}) == 100);
}

TEST_CASE("the total of a counter has all of the first thread and nothing of idle workers") {
    model::Snapshot snapshot = snapshot_of({}, {{"", 1}, {"a", 20}, {"", 300, 0, 1}});
    snapshot.counters = {"misses"};
    for (model::Sample& sample : snapshot.samples) {
        sample.counts = {sample.exclusive};
    }
    const analysis::DiffSide side{"", {reading_of({snapshot})}};
    CHECK(analysis::compare(side, side, {.counter = "misses"})
              .sections.at(0)
              .total.after.value()
              .amount == 21);
}

TEST_CASE("cutting a diff keeps small regions that are added or removed") {
    analysis::Diff diff = gate_on({{"a", 100}, {"b", 100}, {"old", 1}}, {{"a", 300}, {"b", 200}});
    CHECK(analysis::keep_top(diff, 1, 1) == 1);
    CHECK(diff.sections.at(0).rows.at(1).path == Names{"old"});
}
