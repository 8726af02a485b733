// A reduced run against the same run kept whole.

#include "analysis/render/documents.hpp"
#include "dump/collector/arrears.hpp"
#include "dump/collector/classes.hpp"
#include "dump/collector/reducer.hpp"
#include "dump/collector/snapshots.hpp"
#include "dump/hdf5/snapshot_file.hpp"
#include "dump/model/pools.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/snapshots.hpp"

#include <random>

using namespace stepprof;

namespace {

/// Twelve ranks on two nodes. Every third rank has a second thread, and ranks 0 and 7 have a region
/// of their own.
class TwinRuns {
public:
    static constexpr Rank kRanks = 12;

    explicit TwinRuns(Reduction kind, std::int64_t intervals = 3) : intervals_{intervals} {
        for (std::int64_t index = 0; index < intervals; ++index) {
            for (Rank first = 0; first < kRanks; first += kRanks / 2) {
                publish(kind, index, first);
            }
        }
    }

    std::vector<model::Snapshot> whole;
    std::vector<model::Snapshot> stored;
    std::vector<model::Snapshot> reduced; ///< As it is read.

private:
    collector::Slice slice_of(std::int64_t index, Rank rank) {
        const auto about = [this](Nanoseconds time) {
            return time + std::uniform_int_distribution<Nanoseconds>{0, time / 50}(random_);
        };
        std::vector<test::Spent> spent{
            {"step", about(100'000)},
            {"step/solve", about(rank % 6 == 5 ? 9'000'000 : 5'000'000), 7},
            {"step/solve/halo", about(400'000), 3},
            {"step/halo", about(100'000)}};
        if (rank % 3 == 0) {
            spent.push_back({"step/solve", about(6'000'000), 7, 1});
        }
        if (rank % 7 == 0) {
            spent.push_back({"output", about(1'000)});
        }
        const test::Label label{index, index + 1 < intervals_ ? "solve" : "", index, rank, kRanks};
        return collector::take_apart(test::snapshot_of(label, spent), dictionary_).at(0);
    }

    void publish(Reduction kind, std::int64_t index, Rank first) {
        std::vector<collector::Slice> slices;
        collector::Reducing reducing{{kind}};
        for (Rank rank = first; rank < first + kRanks / 2; ++rank) {
            accumulate(lives_[rank], slices.emplace_back(slice_of(index, rank)));
            if (slices.back().process.has_ended()) {
                reducing.lives.push_back(lives_[rank].value_or(collector::Slice{}));
            }
        }
        model::Header header = test::snapshot_of({index, "", 0, first, kRanks}, {}).header;
        header.collector = "node" + std::to_string(first);
        whole.push_back(assemble(header, slices, dictionary_));
        stored.push_back(assemble_reduced(header, slices, dictionary_, reducing));
        validate(stored.back());
        share_out(reduced.emplace_back(stored.back()));
    }

    std::int64_t intervals_;
    std::mt19937 random_{GENERATE(1U, 2U)};
    collector::Dictionary dictionary_;
    std::map<Rank, std::optional<collector::Slice>> lives_;
};

/// Calls `compare(reduced, whole)` for each row.
void each_twin_row(const TwinRuns& runs, const analysis::Query& query, const auto& compare) {
    const analysis::Profile whole = test::reading_of(runs.whole, query).profile;
    const analysis::Profile reduced = test::reading_of(runs.reduced, query).profile;
    REQUIRE(reduced.sections.size() == whole.sections.size());
    for (std::size_t i = 0; i < whole.sections.size(); ++i) {
        const std::vector<analysis::Row>& rows = reduced.sections[i].rows;
        REQUIRE(rows.size() == whole.sections[i].rows.size());
        for (const analysis::Row& truth : whole.sections[i].rows) {
            const auto row = std::find_if(rows.begin(), rows.end(), [&](const auto& candidate) {
                return reduced.names(candidate) == whole.names(truth);
            });
            REQUIRE(row != rows.end());
            compare(*row, truth, whole.paths[truth.path].name);
        }
    }
}

auto spread_figures(const analysis::Row& row) {
    const analysis::RankSpread& spread = row.over_ranks;
    return std::vector<std::int64_t>{spread.known ? 1 : 0, spread.error, spread.ranks,  spread.min,
                                     spread.mean,          spread.max,   spread.slowest};
}

auto total_figures(const analysis::Row& row) {
    return std::vector{row.calls,
                       row.inclusive,
                       row.exclusive,
                       row.shortest.value_or(-1),
                       row.longest.value_or(-1),
                       row.inclusive_error};
}

} // namespace

TEST_CASE("a reduced run has exact totals however it is grouped, and exact spreads as a whole") {
    const TwinRuns runs{GENERATE(Reduction::Nodes, Reduction::Classes)};
    CHECK(runs.stored[0].samples.size() < runs.whole[0].samples.size());
    for (const analysis::Grouping& by :
         {analysis::Grouping{}, {.thread = true}, {.phase = true}, {.interval = true}}) {
        for (const bool flat : {false, true}) {
            each_twin_row(runs, {.selection = {}, .by = by, .flat = flat},
                          [](const auto& row, const auto& truth, const auto& /*name*/) {
                              CHECK(total_figures(row) == total_figures(truth));
                          });
        }
    }
    each_twin_row(runs, {}, [](const auto& row, const auto& truth, const auto& /*name*/) {
        CHECK(spread_figures(row) == spread_figures(truth));
    });
}

TEST_CASE("a reduced run that workers read in parts gives what it gives in one pass") {
    const Reduction kind = GENERATE(Reduction::Nodes, Reduction::Classes);
    // A node's files are one part in the short run, and three in the long one.
    const TwinRuns runs{kind, GENERATE(3, 20)};
    const test::Scratch scratch;
    for (const model::Snapshot& file : runs.stored) {
        scratch.write(model::snapshot_file_name(file.header), hdf5::encode_snapshot(file));
    }
    const auto run = analysis::Run::open(scratch.path(), [](const auto& text) { FAIL(text); }, {2});
    const auto contents = [](const analysis::Reading& reading) {
        std::string text = reading.overview.reduced.description().value();
        render::report_document(reading.profile, {}, {}).write_json([&text](std::string_view more) {
            text += more;
        });
        return text + std::to_string(reading.profile.sections.at(0).elapsed);
    };
    const bool by_rank = kind == Reduction::Classes;
    for (const analysis::Query& query : std::vector<analysis::Query>{
             {},
             {.selection = {}, .by = {.interval = true}, .flat = true},
             {.selection = {.phase = "solve", .steps = {}, .ranks = {{by_rank ? 3 : 6, 11}}},
             .by = {}},
             {.selection = {}, .by = {.rank = by_rank}}}) {
        CHECK(contents(analysis::read_run(run, query)) ==
              contents(test::reading_of(runs.reduced, query)));
    }
}

TEST_CASE("a reduced run's tree is in the order of the slowest rank, not of the mean") {
    collector::Dictionary dictionary;
    std::vector<collector::Slice> slices;
    for (const Rank rank : {0, 1}) {
        const auto snapshot = test::snapshot_of(
            {0, "solve", 0, rank, 2},
            {{"", 99}, {"even", 30}, {"even/inner", 1}, {"uneven", Nanoseconds{40} * rank}});
        slices.push_back(collector::take_apart(snapshot, dictionary).at(0));
    }
    model::Snapshot file = assemble_reduced({}, slices, dictionary, {{Reduction::Nodes}});
    share_out(file);
    const analysis::Profile profile = test::reading_of({file}).profile;
    std::string names;
    for (const analysis::Row& row : profile.sections.at(0).rows) {
        names += profile.paths[row.path].name + ",";
    }
    CHECK(names == "uneven,even,inner,,");
}

TEST_CASE("node statistics give a spread over ranks only where they have it exactly") {
    const TwinRuns runs{Reduction::Nodes};
    const auto exact = [](const auto& row, const auto& truth, const auto& /*name*/) {
        CHECK(spread_figures(row) == spread_figures(truth));
    };
    each_twin_row(runs, {.selection = {}, .by = {.interval = true}}, exact);
    each_twin_row(runs, {.selection = {.phase = {}, .steps = {}, .ranks = {{6, 11}}}, .by = {}},
                  exact);
    each_twin_row(runs, {.selection = {.phase = "solve", .steps = {}, .ranks = {}}, .by = {}},
                  [](const auto& row, const auto& /*truth*/, const auto& /*name*/) {
                      CHECK_FALSE(row.over_ranks.known);
                  });
    // The extremes of a region's two paths cannot be added up.
    each_twin_row(runs, {.selection = {}, .by = {}, .flat = true},
                  [&](const auto& row, const auto& truth, const auto& name) {
                      CHECK(row.over_ranks.known == (name != "halo"));
                      if (row.over_ranks.known) {
                          exact(row, truth, name);
                      }
                  });
    CHECK_THROWS_WITH(test::reading_of(runs.reduced, {.selection = {}, .by = {.rank = true}}),
                      test::has("has only each node's"));
    CHECK_THROWS_WITH(
        test::reading_of(runs.reduced,
                         {.selection = {.phase = {}, .steps = {}, .ranks = {{3, 11}}}, .by = {}}),
        test::has("only the sum of ranks 0-5"));
}

TEST_CASE("a rank of a class has its own calls, and times within the stated error") {
    const TwinRuns runs{Reduction::Classes};
    std::vector<int> weights;
    for (const model::PoolMember& member : runs.stored[0].members) {
        weights.push_back(member.weight);
    }
    CHECK(weights == std::vector{1, 3, 3, 1, 3, 1});
    int estimates = 0;
    each_twin_row(runs, {.selection = {}, .by = {.rank = true}},
                  [&](const auto& row, const auto& truth, const auto& /*name*/) {
                      CHECK(row.calls == truth.calls);
                      CHECK(std::abs(row.inclusive - truth.inclusive) <= row.inclusive_error);
                      CHECK((row.basis == analysis::Row::Basis::ClassMean) ==
                            (row.inclusive_error > 0));
                      estimates += row.inclusive != truth.inclusive ? 1 : 0;
                  });
    CHECK(estimates > 0);
    each_twin_row(runs, {.selection = {}, .by = {.phase = true}},
                  [](const auto& row, const auto& truth, const auto& /*name*/) {
                      CHECK(std::abs(row.over_ranks.max - truth.over_ranks.max) <=
                            row.over_ranks.error);
                  });
    const double error = test::reading_of(runs.reduced).overview.reduced.error;
    CHECK((0 < error && error < 0.02));
}

TEST_CASE("ranks with no gap between them are cut into classes within the tolerance") {
    std::vector<collector::Behaviour> ranks;
    ranks.reserve(200);
    for (int rank = 0; rank < 200; ++rank) {
        const double work = 1000 + rank * 37 % 200 * 5;
        ranks.push_back({{work, 2000 - work}, {10}});
    }
    const std::vector<collector::RankClass> classes = classify(ranks, 0.05);
    std::set<std::size_t> placed;
    for (const collector::RankClass& found : classes) {
        double mean = 0;
        for (const std::size_t member : found.members) {
            CHECK(placed.insert(member).second);
            mean += ranks[member].times[0] / static_cast<double>(found.members.size());
        }
        for (const std::size_t member : found.members) {
            CHECK(2 * std::abs(ranks[member].times[0] - mean) <= 100.001);
        }
    }
    CHECK(placed.size() == ranks.size());
    CHECK(classes.size() <= 20); // Ten would do.
}

TEST_CASE("pools that do not hold together are damage") {
    model::Snapshot snapshot = TwinRuns{Reduction::Nodes}.stored[0];
    switch (GENERATE(range(0, 5))) {
    case 0:
        snapshot.members.pop_back();
        break;
    case 1:
        snapshot.members[1].key.rank = 0;
        break;
    case 2:
        snapshot.members[2].representative = 1;
        break;
    case 3:
        snapshot.spreads[0].path = 99;
        break;
    default:
        snapshot.spreads[0].time.slowest = TwinRuns::kRanks;
    }
    CHECK_THROWS_AS(validate(snapshot), Error);
}

TEST_CASE("what a dead collector owed is published once the last of its threads is back") {
    collector::Dictionary dictionary;
    const auto slice_of = [&](Rank rank, const std::vector<test::Spent>& spent) {
        return collector::take_apart(test::snapshot_of({0, "solve", 0, rank, 2}, spent), dictionary)
            .at(0);
    };
    model::Snapshot file = assemble_reduced({},
                                            {slice_of(0, {{"init", 500}, {"work", 10}}),
                                             slice_of(1, {{"work", 30}, {"work", 5, 1, 1}})},
                                            dictionary, {{Reduction::Nodes}});
    collector::Arrears arrears;
    for (collector::Slice& slice : take_apart(file, dictionary)) {
        arrears.take_published(slice);
    }

    collector::Slice second = slice_of(1, {{"work", 70, 2}, {"work", 8, 2, 1}});
    CHECK(arrears.settle(second));
    CHECK(second.samples.empty());
    collector::Slice next = slice_of(1, {{"work", 1}});
    CHECK_FALSE(arrears.settle(next));
    CHECK(next.samples.size() == 1);

    collector::Slice first = slice_of(0, {{"init", 500}, {"work", 12, 2}});
    CHECK(arrears.settle(first));
    file = assemble({}, {first}, dictionary);
    validate(file);
    std::vector<std::int64_t> owed;
    for (const model::Sample& sample : file.samples) {
        owed.insert(owed.end(), {sample.key.thread, sample.calls, sample.exclusive});
    }
    CHECK(owed == std::vector<std::int64_t>{0, 2, 42, 1, 1, 3});
}
