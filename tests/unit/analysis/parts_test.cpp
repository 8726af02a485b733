// A run that is read in parts gives what one builder makes of all its snapshots in order.

#include "analysis/render/documents.hpp"
#include "dump/hdf5/snapshot_file.hpp"
#include "dump/model/step_spans.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/snapshots.hpp"

#include <csignal>
#include <random>
#include <sstream>

#include <unistd.h>

using namespace stepprof;

namespace {

/// Its nodes differ in their paths, counters and threads, and its steps have two phases each.
class UnevenRun {
public:
    UnevenRun(Rank nodes, std::int64_t intervals) {
        for (std::int64_t index = 0; index < intervals; ++index) {
            for (Rank node = 0; node < nodes; ++node) {
                const std::string phase = index % 2 == 0 ? "solve" : "output";
                snapshots.push_back(of_rank({index, index + 1 < intervals ? phase : "", index / 2,
                                             nodes - 1 - node, nodes}));
                snapshots.back().header.collector = "node" + std::to_string(100 + node);
            }
        }
    }

    [[nodiscard]] analysis::Run open(std::size_t cores) const {
        return analysis::Run::open(scratch_.path(), [](const auto& text) { FAIL(text); }, {cores});
    }

    void write() const {
        for (const model::Snapshot& snapshot : snapshots) {
            scratch_.write(model::snapshot_file_name(snapshot.header),
                           hdf5::encode_snapshot(snapshot));
        }
    }

    std::vector<model::Snapshot> snapshots;

private:
    std::int64_t below(std::uint64_t limit) { return static_cast<std::int64_t>(random_() % limit); }

    model::Snapshot of_rank(const test::Label& label) {
        std::vector<test::Spent> spent;
        for (const char* path :
             {"", "a", "a/b", "a/b/a", "c/b", "c/MPI_Send", "MPI_Init", "d/e/f"}) {
            for (int thread = 0; thread <= label.rank % 2; ++thread) {
                if (spent.empty() || below(3) > 0) {
                    spent.push_back({path, 1000 * (1 + below(50)), 1 + below(9), thread});
                }
            }
        }
        std::shuffle(spent.begin(), spent.end(), random_);
        model::Snapshot snapshot = test::snapshot_of(label, spent);
        model::Process& process = snapshot.processes.front();
        process.timer_cost_inner = 10;
        process.timer_cost_outer = 25 + label.rank;
        process.resident = below(1000);
        snapshot.counters = {"x", "y"};
        if (label.rank == 2) {
            snapshot.counters = {"y", "z"};
        }
        for (model::Sample& sample : snapshot.samples) {
            sample.counts = {below(99), below(99)};
        }
        const model::Sample& last = snapshot.samples.back();
        const auto value = static_cast<double>(below(99));
        snapshot.values = {{last.key, "v", 1, value, value, value, value, below(1 << 30)}};
        snapshot.notes = {{process.key, model::NoteKind::Warning, "", std::to_string(below(3))}};
        if (last.path != model::kEmptyPath && below(4) == 0) {
            snapshot.estimates = {{last.key, last.path, model::kEmptyPath, 5, 1, 5, 50, 16, 0}};
        }
        snapshot.hits = {{process.key, static_cast<model::PathId>(snapshot.paths.size()), 2, 900}};
        snapshot.paths.push_back({model::kEmptyPath, "hot" + std::to_string(below(2)), {}, "", 0});
        return snapshot;
    }

    test::Scratch scratch_;
    std::mt19937_64 random_{7}; // NOLINT(cert-msc51-cpp,bugprone-random-generator-seed)
};

/// All that a reading holds, whatever numbers its paths have.
std::string contents_of_reading(const analysis::Reading& reading) {
    std::string text;
    const auto append = [&text](std::string_view more) { text += more; };
    render::info_document(reading.overview).write_json(append);
    render::report_document(reading.profile, {}, {}).write_json(append);
    std::ostringstream rest;
    rest << reading.profile.steps;
    for (const analysis::Section& section : reading.profile.sections) {
        rest << '\n'
             << section.elapsed << ' ' << section.running << ' ' << section.work << ' '
             << section.sampled << ' ' << section.steps << ' ' << section.outside_counts.at(1);
        for (const analysis::Row& row : section.rows) {
            rest << '\n' << row.lead_inclusive << ' ' << row.cost_of_calls;
            for (const double mean : row.trend) {
                rest << ' ' << mean;
            }
        }
    }
    return text + rest.str();
}

void check_read_in_parts(const UnevenRun& run, const std::vector<analysis::Query>& queries) {
    run.write();
    std::size_t number = 0;
    for (const analysis::Query& query : queries) {
        CAPTURE(number);
        const std::size_t cores = std::array<std::size_t, 3>{1, 2, 7}[number++ % 3];
        CHECK(contents_of_reading(analysis::read_run(run.open(cores), query)) ==
              contents_of_reading(test::reading_of(run.snapshots, query)));
    }
}

std::vector<analysis::Query> varied_queries() {
    const Selection some{.phase = "solve", .steps = Range{0, 70}, .ranks = {{1, 20}}};
    return {{.selection = {}, .by = {}, .trends = true},
            {.selection = {}, .by = {.rank = true}, .compensate = true, .trends = true},
            {.selection = {}, .by = {.phase = true}, .flat = true, .trends = true, .sampled = true},
            {.selection = some, .by = {.thread = true}, .callers = true},
            {.selection = {}, .by = {.interval = true}}};
}

} // namespace

TEST_CASE("a run that is read by nodes or by spans of steps gives what it gives in one pass") {
    const auto [nodes, intervals] = GENERATE(std::pair{33, 3}, std::pair{3, 135});
    check_read_in_parts({nodes, intervals}, varied_queries());
}

TEST_CASE("a rank that has files on two nodes is read as one") {
    UnevenRun run{3, 20};
    for (model::Snapshot& snapshot : run.snapshots) {
        if (snapshot.processes.front().key.rank == 0 && snapshot.header.index > 11) {
            snapshot.header.collector = "node200";
        }
    }
    check_read_in_parts(run, varied_queries());
}

TEST_CASE("steps count in full though the first node has merged some") {
    UnevenRun run{2, 20};
    std::erase_if(run.snapshots, [](const model::Snapshot& snapshot) {
        return snapshot.header.collector == "node100" && snapshot.header.index < 9;
    });
    for (model::Snapshot& snapshot : run.snapshots) {
        if (snapshot.header.collector == "node100" && snapshot.header.index == 9) {
            snapshot.processes.front().first_index = 0;
        }
    }
    check_read_in_parts(run,
                        {{.selection = {}, .by = {}}, {.selection = {}, .by = {.phase = true}}});
}

TEST_CASE("a crew gives results in order and tells of a failed task and of a dead worker") {
    const analysis::Job job = [](std::string_view task) {
        nap(task == "0" ? 20 * kMillisecond : 0);
        if (task == "9") {
            throw Error{"no nines"};
        }
        if (task == "die") {
            std::raise(SIGKILL);
        }
        return std::string{task} + " " + std::to_string(getpid());
    };
    std::string order;
    std::set<std::string> workers;
    const auto take = [&](std::size_t /*position*/, std::string_view result) {
        order += result.front();
        workers.emplace(result.substr(2));
    };
    const analysis::Crew crew{3};
    CHECK_THROWS_WITH(crew.share(
                          job, 12, [](std::size_t task) { return std::to_string(task); }, take),
                      "no nines");
    CHECK(order == "012345678");
    CHECK(workers.size() == 3);
    CHECK_THROWS_WITH(crew.share(
                          job, 2, [](std::size_t /*task*/) { return "die"; }, take),
                      test::has("a worker has died of signal 9"));
}

TEST_CASE("progress counts the files of a reading and ends with all of them") {
    const UnevenRun run{2, 12};
    run.write();
    std::vector<std::size_t> counts;
    const auto note = [&](const std::string& /*activity*/, std::size_t done, std::size_t files) {
        counts.push_back(done);
        CHECK(files == 24);
    };
    analysis::survey_run(analysis::Run::open(run.open(1).path(), {}, {1, nullptr, note}));
    CHECK(counts == std::vector<std::size_t>{0, 8, 12, 20, 24, 24});
}

TEST_CASE("the spans of steps stay few and cover every step of every interval") {
    const auto step_of = [](std::int64_t index) { return index % 700; };
    model::StepSpans spans;
    for (std::int64_t index = 0; index < 1000; ++index) {
        spans.add(test::snapshot_of({index, "solve", step_of(index)}, {}));
    }
    std::int64_t covered = 0;
    for (const auto& [intervals, steps] : spans.all()) {
        for (std::int64_t index = intervals.first; index <= intervals.last; ++index) {
            covered += steps.contains(step_of(index)) ? 1 : 0;
        }
    }
    CHECK(covered == 1000);
    CHECK(spans.all().size() == 125);

    model::Snapshot merged = test::snapshot_of({1001, "solve", 5}, {});
    merged.processes.front().first_index = 1000;
    spans.add(merged);
    CHECK(spans.all().empty());
}
