#include "analysis/render/classes.hpp"
#include "tests/support/golden.hpp"
#include "tests/unit/analysis/contract/scripted_job.hpp"

#include <numbers>

using namespace stepprof;
using namespace stepprof::test;

namespace {

using Sizes = std::vector<std::size_t>;

signature::RunClasses classes_in(const Job& job, const signature::ClassQuery& query = {}) {
    signature::ClassesBuilder builder{query};
    for (const model::Snapshot& snapshot : job) {
        builder.add(snapshot);
    }
    return std::move(builder).finish();
}

Sizes sizes_of(const std::vector<signature::Class>& classes) {
    Sizes sizes;
    for (const signature::Class& found : classes) {
        sizes.push_back(found.members.size());
    }
    return sizes;
}

/// A point about each centre. One part of the noise is common to its metrics.
signature::Points cloud(const signature::Matrix& centres, double deviation, Noise& noise) {
    signature::Points points{std::vector<signature::Metric>(centres.front().size()), centres};
    for (signature::Vector& point : points.rows) {
        const double common = noise.normal();
        for (double& value : point) {
            value *= std::exp(deviation * (common + noise.normal()) / std::numbers::sqrt2);
        }
    }
    return points;
}

Turn master_or_worker(Rank rank, int /*step*/) {
    return rank == 0 ? Turn{.region = "deal", .messages = 70, .flops = 1e6} : Turn{};
}

} // namespace

TEST_CASE("equal ranks are one class at any noise, and a master makes a second") {
    const double deviation = GENERATE(0.0, 0.01, 0.05, 0.2);
    Noise noise{7};
    signature::Matrix centres(64, {1000, 200, 1e6, 5e8});
    signature::Matrix with_master = centres;
    with_master.front() = {1000, 12'600, 6.3e7, 0};
    for (int trial = 0; trial < 20; ++trial) {
        CAPTURE(deviation, trial);
        CHECK(sizes_of(signature::cluster(cloud(centres, deviation, noise))) == Sizes{64});
        CHECK(sizes_of(signature::cluster(cloud(with_master, deviation, noise))) == Sizes{1, 63});
    }
}

TEST_CASE("the corners, edges, faces and inside of a cube of ranks are four classes") {
    signature::Matrix centres;
    for (int rank = 0; rank < 125; ++rank) {
        double neighbours = 0;
        for (const int place : {rank % 5, rank / 5 % 5, rank / 25}) {
            neighbours += place % 4 == 0 ? 1 : 2;
        }
        centres.push_back({100 * neighbours, 8e5 * neighbours, 1e9});
    }
    Noise noise{3};
    const auto classes = signature::cluster(cloud(centres, 0.01, noise));
    CHECK(sizes_of(classes) == Sizes{8, 36, 54, 27});
    CHECK_THAT(classes.back().centroid[0], near(600, 6));
}

TEST_CASE("groups within the tolerance are one class, whose representative is its middle") {
    const signature::Points points{{{}}, {{1000}, {1000}, {1030}, {1060}, {1060}}};
    const auto one = signature::cluster(points);
    REQUIRE(sizes_of(one) == Sizes{5});
    CHECK(one[0].representative == 2);
    CHECK_THAT(one[0].centroid[0], near(1030));
    CHECK_THAT(one[0].radius, near(0.03, 0.001));
    CHECK(sizes_of(signature::cluster(points, {.tolerance = 0.002})) == Sizes{2, 1, 2});
    CHECK(sizes_of(signature::cluster({{{}}, {{5}}})) == Sizes{1});
    CHECK(sizes_of(signature::cluster({{}, {{}, {}}})) == Sizes{2});
}

TEST_CASE("projection pursuit finds a narrow gap that the first principal component misses") {
    Noise noise{11};
    signature::Points points{std::vector<signature::Metric>(3), {}};
    for (int rank = 0; rank < 64; ++rank) {
        const double load = 1e6 * std::exp(0.5 * noise.normal());
        points.rows.push_back({load, 8 * load, rank < 32 ? 1000.0 : 1300.0});
    }
    CHECK(sizes_of(signature::cluster(points)) == Sizes{32, 32});
    const signature::Relevance relevance = signature::relevance_of(points, 0.1);
    CHECK(relevance.component_shares.front() > 0.9);
    CHECK(relevance.separation > 0.95);
    for (const signature::Relevance::Row& row : relevance.rows) {
        CHECK((row.metric == 2 ? row.separates > 0.95 : row.separates < 0.3));
    }
    // Of two metrics that move together, one stands for both.
    CHECK(relevance.rows[0].explains > 0.9);
    CHECK(relevance.rows[1].explains < 0.1);
}

TEST_CASE("principal components have the variances and axes of the points") {
    const auto components = signature::principal_components({{3, 3}, {-3, -3}, {1, -1}, {-1, 1}});
    CHECK_THAT(components.at(0).variance, near(9));
    CHECK_THAT(components.at(1).variance, near(1));
    CHECK_THAT(components[0].axis[0], near(std::sqrt(0.5)));
    CHECK_THAT(components[0].axis[1], near(std::sqrt(0.5)));
}

TEST_CASE("a signature has the intrinsics per step, and nothing that depends on the machine") {
    const Job job = scripted_job(8, 3, [](Rank rank, int) {
        return Turn{.rate = rank < 4 ? 1e9 : 3e9, .wait = 0.1 * rank, .polls = 1 + 5000 * rank};
    });
    const signature::RunClasses run = classes_in(job);
    REQUIRE(sizes_of(run.of_ranks.classes) == Sizes{8});
    std::map<std::string, double> centroid;
    for (const signature::Metric& metric : run.of_ranks.points.metrics) {
        const std::size_t position = centroid.size();
        centroid[metric.name()] = run.of_ranks.classes[0].centroid[position];
    }
    CHECK(centroid == std::map<std::string, double>{{"calls", 100},
                                                    {"messages", 10},
                                                    {"bytes", 80'000},
                                                    {"work", 1e8},
                                                    {"instructions_per_flop", 2},
                                                    {"calls of compute", 100}});
    CHECK(sizes_of(classes_in(job, {.with_times = true}).of_ranks.classes) == Sizes{4, 4});
    CHECK_THROWS_WITH(classes_in(job, {.source = {.work = "flop"}}), has("did you mean 'flops'?"));
}

TEST_CASE("ranks that differ only in which regions they call are different classes") {
    const Job job = scripted_job(
        6, 2, [](Rank rank, int) { return Turn{.region = rank < 2 ? "ocean" : "atmosphere"}; });
    CHECK(sizes_of(classes_in(job).of_ranks.classes) == Sizes{2, 4});
}

TEST_CASE("windows slide by their increment, and smooth out a periodic step") {
    const Job job = scripted_job(
        2, 12, [](Rank, int step) { return Turn{.calls = step % 4 == 0 ? 500 : 100}; });
    const signature::RunClasses single = classes_in(job);
    REQUIRE(sizes_of(single.of_windows.classes) == Sizes{9, 3});
    CHECK(render::steps_of_class(single, single.of_windows.classes[0].members) ==
          "solve 1-3,5-7,9-11");

    const signature::RunClasses smooth = classes_in(job, {.window = 4, .increment = 3});
    REQUIRE(sizes_of(smooth.of_windows.classes) == Sizes{3});
    CHECK(smooth.windows[2].first_step == 7);
    CHECK(smooth.windows[2].last_step == 10);
    CHECK_THAT(smooth.of_windows.classes[0].centroid[0], near(200));
}

TEST_CASE("steps that drift are cut into classes of limited radius") {
    const Job job = scripted_job(1, 60, [](Rank, int step) { return Turn{.flops = 1e8 * step}; });
    const auto classes = classes_in(job).of_windows.classes;
    CHECK(classes.size() > 5);
    for (const signature::Class& found : classes) {
        CHECK(found.radius <= 0.3 + 1e-9);
        CHECK(found.members.back() - found.members.front() + 1 == found.members.size());
    }
}

TEST_CASE("ranks are clustered again when the error grows, and not for noise") {
    const bool planted = GENERATE(false, true);
    Noise noise{5};
    const signature::RunClasses run = classes_in(scripted_job(16, 20, [&](Rank rank, int step) {
        const bool refined = planted && step > 12 && rank >= 14;
        return Turn{.flops = (refined ? 3e8 : 1e8) * (1 + 0.03 * noise.normal())};
    }));
    REQUIRE(run.epochs.size() == (planted ? 2 : 1));
    CHECK(run.epochs.front().classes.size() == 1);
    CHECK(run.epochs.back().span.last_step == 20);
    if (planted) {
        CHECK(run.epochs[1].span.first_step == 13);
        CHECK(run.epochs[1].classes.at(1) == std::vector<Rank>{14, 15});
        CHECK(run.epochs[1].error_before > 5 * run.epochs[1].error);
    }
}

TEST_CASE("the table and the CSV of clusters") {
    const signature::RunClasses run = classes_in(scripted_job(8, 4, master_or_worker));
    check_golden("clusters.txt", render::classes_table(run, false, {.width = 100}));
    const render::Document document = render::classes_document(run, false);
    std::string csv = document.csv_heading();
    document.write_csv_rows([&csv](std::string_view text) { csv += text; });
    CHECK_THAT(csv, has("class,size,representative,ranks,radius,centroid.calls,") &&
                        has("\n1,7,1,1 2 3 4 5 6 7,0.0,100.0,"));
}
