#include "analysis/render/tables.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/snapshots.hpp"

using namespace stepprof;
using test::near;

namespace {

using Work = std::function<Nanoseconds(Rank rank, int step)>;

/// Four ranks and eight steps of 80 ms. What a rank does not work, it waits.
analysis::Efficiency efficiency_of(const Work& work, const analysis::EfficiencyQuery& query = {}) {
    analysis::EfficiencyBuilder builder{query};
    for (int step = 0; step < 8; ++step) {
        for (Rank rank = 0; rank < 4; ++rank) {
            const Nanoseconds useful = work(rank, step) * kMillisecond;
            builder.add(test::snapshot_of({step, step < 4 ? "early" : "late", step, rank, 4},
                                          {{"MPI_Init", step == 0 ? kSecond : 0},
                                           {"solve/work", useful},
                                           {"solve/MPI_Barrier", 80 * kMillisecond - useful}}));
        }
    }
    return std::move(builder).finish();
}

Nanoseconds uneven_work(Rank rank, int /*step*/) {
    return Nanoseconds{10} * (1 + 2 * rank);
}

} // namespace

TEST_CASE("uneven work has a load balance of p over 2p less 1") {
    const analysis::EfficiencySection whole = efficiency_of(uneven_work).whole;
    CHECK_THAT(whole.load_balance.value(), near(4.0 / 7));
    CHECK_THAT(whole.communication.value(), near(7.0 / 8));
    CHECK_THAT(whole.parallel.value(), near(0.5));
    CHECK(whole.busiest.owner.rank == 3);
    CHECK_THAT(whole.steps.value().serialization.value(), near(1));
}

TEST_CASE("the intervals expose a straggler that moves") {
    const analysis::Efficiency result =
        efficiency_of([](Rank rank, int step) { return rank == step % 4 ? 60 : 20; });
    CHECK_THAT(result.whole.load_balance.value(), near(1));
    const analysis::StepEfficiency steps = result.whole.steps.value();
    CHECK_THAT(steps.serialization.value(), near(0.5));
    CHECK_THAT(steps.transfer.value(), near(0.75));
    REQUIRE(steps.stragglers.size() == 4);
    CHECK(steps.stragglers[0].intervals == 2);
    test::check_golden("efficiency.txt", render::efficiency_table(result, {.width = 100}));
}

TEST_CASE("a moving straggler shows in a region that holds no wait") {
    const analysis::StepEfficiency steps =
        efficiency_of([](Rank rank, int step) { return rank == step % 4 ? 60 : 20; },
                      {{}, false, "work"})
            .whole.steps.value();
    CHECK_THAT(steps.balance, near(0.5));
    CHECK(steps.stragglers.size() == 4);
    CHECK_FALSE(steps.transfer);
}

TEST_CASE("efficiency is for each phase or for a region") {
    const Work work = [](Rank rank, int step) { return step < 4 ? 80 : uneven_work(rank, step); };
    const auto phases = efficiency_of(work, {{}, true}).phases;
    REQUIRE(phases.size() == 2);
    CHECK_THAT(phases[0].parallel.value(), near(1));
    CHECK_THAT(phases[1].parallel.value(), near(0.5));

    CHECK_THAT(efficiency_of(work, {{}, false, "solve/work"}).whole.communication.value(), near(1));
    CHECK_THROWS_WITH(efficiency_of(work, {{}, false, "slove"}), test::has("did you mean 'solve'"));
}

TEST_CASE("a task that runs during an OpenMP wait is useful") {
    model::Snapshot snapshot =
        test::snapshot_of({}, {{"omp barrier", 30}, {"omp barrier/omp task", 70}});
    snapshot.paths.at(1).category = Category::OpenMpWait;
    analysis::EfficiencyBuilder builder{{}};
    builder.add(snapshot);
    CHECK_THAT(std::move(builder).finish().whole.communication.value(), near(0.7));
}

TEST_CASE("computation scaling is the useful time against that of a reference") {
    analysis::Efficiency result = efficiency_of(uneven_work);
    analysis::Efficiency reference;
    reference.whole.workers = 1;
    reference.whole.mean_useful = 640 * kMillisecond;
    analysis::compare_computation(result, reference, false);
    CHECK_THAT(result.whole.computation_scaling.value(), near(0.5));
    CHECK_THAT(result.whole.global.value(), near(0.25));
    analysis::compare_computation(result, reference, true);
    CHECK_THAT(result.whole.computation_scaling.value(), near(2));
}
