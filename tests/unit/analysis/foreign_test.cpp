#include "analysis/foreign/exporters.hpp"
#include "analysis/foreign/importers.hpp"
#include "analysis/foreign/parsers.hpp"
#include "tests/fuzz/random_inputs.hpp"
#include "tests/support/foreign_samples.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/snapshots.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <regex>

using namespace stepprof;
using test::has;

namespace {

model::Snapshot from_tau(std::string_view text) {
    foreign::TauProfile profile;
    foreign::add_tau_text(profile, {}, text, "TIME");
    return foreign::to_snapshot(profile);
}

model::Snapshot from_ppk(std::string_view bytes) {
    return foreign::to_snapshot(foreign::parse_tau_packed(bytes));
}

model::Snapshot from_files(const std::map<std::string, std::string>& files) {
    const test::Scratch folder;
    for (const auto& [name, contents] : files) {
        folder.write(name, contents);
    }
    return foreign::importer_for(folder.path())->read(folder.path(), [](const std::string& fault) {
        throw Error{fault};
    });
}

/// Each row of each thread, as "path calls exclusive inclusive", with any counts after it.
std::set<std::string> figures_in(const model::Snapshot& snapshot) {
    analysis::Query query;
    query.by.process = query.by.thread = true;
    const analysis::Profile profile = test::reading_of({snapshot}, query).profile;
    std::set<std::string> lines;
    for (const analysis::Section& section : profile.sections) {
        for (const analysis::Row& row : section.rows) {
            std::string line = fmt::format(
                "{}{} {} {} {}", std::string(static_cast<std::size_t>(section.group.thread), '+'),
                joined(profile.names(row), "/"), row.calls, row.exclusive, row.inclusive);
            for (const auto& counter : row.counters) {
                line += counter ? fmt::format(" {}", counter->inclusive) : " -";
            }
            lines.insert(line);
        }
    }
    return lines;
}

using Lines = std::set<std::string>;

} // namespace

TEST_CASE("whole call paths of TAU or Caliper give a tree in which no time counts twice") {
    const Lines tree{"main 1 40000 100000", "main/solve 3 40000 60000",
                     "main/solve/MPI_Send 6 20000 20000"};
    const model::Snapshot tau = from_tau(test::kTauSample);
    CHECK(figures_in(tau) == tree);
    CHECK(figures_in(foreign::parse_caliper(test::kCaliperSplitSample)) == tree);
    CHECK(figures_in(foreign::parse_caliper(test::kCaliperRecordSample))
              .contains("main/solve 3 40000 60000 -"));

    CHECK(std::tuple{tau.paths.at(1).file, tau.paths.at(1).line} == std::tuple{"main.c", 3});
    CHECK(test::reading_of({tau}).overview.metadata.at("mesh") == "a & b");
    const model::Value& value = tau.values.at(0);
    CHECK(std::tuple{value.name, value.count, value.min, value.max, value.sum} ==
          std::tuple{"size of \"x\"", 4, 2.0, 8.0, 20.0});
}

TEST_CASE("a profile of TAU without whole call paths is flat and keeps its inclusive times") {
    const Lines flat{"main 1 40000 100000", "solve 3 40000 60000", "MPI_Send 6 20000 20000"};
    CHECK(figures_in(from_tau(test::kOldTauSample)) == flat);
    CHECK(figures_in(from_ppk(test::gzipped(test::unpacked_ppk_sample()))) == flat);

    const model::Snapshot shallow = from_tau(std::regex_replace(
        std::string{test::kTauSample}, std::regex{"main.* => solve =>"}, "solve =>"));
    CHECK(figures_in(shallow) == flat);
    CHECK_THAT(test::reading_of({shallow}).overview.warnings.at(0), has("TAU_CALLPATH_DEPTH"));
}

TEST_CASE("a timer that TAU has throttled keeps its name and gets a warning") {
    const model::Snapshot snapshot = from_tau(std::regex_replace(
        std::string{test::kOldTauSample}, std::regex{"Send.."}, "Send()  [THROTTLED]"));
    CHECK(figures_in(snapshot) == figures_in(from_tau(test::kOldTauSample)));
    CHECK_THAT(test::reading_of({snapshot}).overview.warnings.at(0), has("throttled"));
    CHECK_THROWS_WITH(test::reading_of({snapshot}, {.selection = {}, .by = {}, .callers = true}),
                      has("the profile is flat"));
}

TEST_CASE("line ends of Windows and a byte-order mark change nothing") {
    const auto windows = [](std::string_view text) {
        return "\xEF\xBB\xBF" + std::regex_replace(std::string{text}, std::regex{"\n"}, "\r\n");
    };
    CHECK(figures_in(from_tau(windows(test::kTauSample))) ==
          figures_in(from_tau(test::kTauSample)));
    CHECK(figures_in(foreign::parse_caliper(windows(test::kCaliperSplitSample))) ==
          figures_in(from_tau(test::kTauSample)));
}

TEST_CASE("a profile that is cut off anywhere is an error") {
    const auto check_cuts = [](const auto& parse, std::string_view file) {
        for (std::size_t size = 0; size + 1 < file.size(); ++size) {
            CAPTURE(size);
            CHECK_THROWS_AS(parse(file.substr(0, size)), Error);
        }
    };
    check_cuts(from_tau, test::kOldTauSample);
    check_cuts(from_ppk, test::unpacked_ppk_sample());
    check_cuts(from_ppk, test::gzipped(test::unpacked_ppk_sample()));
    check_cuts(foreign::parse_caliper, test::kCaliperSplitSample);
    CHECK_THROWS_WITH(from_tau(test::kTauSample.substr(0, test::kTauSample.find("\"size"))),
                      has("it is cut short: it ends before event 1 of 1"));
}

TEST_CASE("each folder of a metric is a counter and has to have every thread") {
    const std::string text{test::kOldTauSample};
    std::map<std::string, std::string> files{{"MULTI__TIME/profile.0.0.0", text},
                                             {"MULTI__PAPI_FP_OPS/profile.0.0.0", text}};
    CHECK(figures_in(from_files(files)).contains("solve 3 40000 60000 60"));
    files["MULTI__TIME/profile.1.0.0"] = text;
    CHECK_THROWS_WITH(from_files(files),
                      has("MULTI__PAPI_FP_OPS/profile.1.0.0: it cannot be read"));
}

TEST_CASE("an export to TAU and an import keep every count and time") {
    const std::vector<std::string> names{"a",          "b",
                                         "x => y",     " pad ",
                                         "q\"\n%41",   "f [{f.c} {1,1}]",
                                         "MPI_Send()", "[outside regions]",
                                         "[SAMPLE] z", "t [THROTTLED]",
                                         "\xff"};
    for (unsigned seed = 1; seed <= 40; ++seed) {
        std::mt19937_64 random{seed};
        std::map<std::pair<int, std::string>, test::Spent> spent;
        for (int chain = 0; chain < 8; ++chain) {
            const int thread = chain % 3;
            std::string path;
            for (auto depth = random() % 5; depth > 0; --depth) {
                spent[{thread, path}] = {path,
                                         static_cast<Nanoseconds>(1 + random() % (1ULL << 50U)),
                                         static_cast<std::int64_t>(random() % 4), thread};
                path += (path.empty() ? "" : "/") + names[random() % names.size()];
            }
        }
        std::vector<test::Spent> rows;
        rows.reserve(spent.size());
        for (const auto& [key, entry] : spent) {
            rows.push_back(entry);
        }
        model::Snapshot snapshot = test::snapshot_of({}, rows);
        snapshot.counters.assign(seed % 2, "perf::PAGE-FAULTS");
        for (model::Sample& sample : snapshot.samples) {
            sample.counts.assign(seed % 2, sample.exclusive / 3);
        }
        CAPTURE(seed);
        const model::Snapshot back = from_files(test::tau_files_of({snapshot}));
        CHECK(figures_in(back) == figures_in(snapshot));
        CHECK(back.counters == snapshot.counters);
    }
}

TEST_CASE("folded stacks have a line for each path with its own time") {
    CHECK(foreign::folded_stacks(
              test::reading_of({test::snapshot_of({}, {{"a", 10}, {"a/b;\nc", 20}, {"", 5}})})
                  .profile,
              {}) == "a 10\na;b:\\nc 20\n(outside regions) 5\n");
}

TEST_CASE("an edited profile of another tool is refused or is safe to analyse") {
    fuzz::try_random_inputs(fuzz::fuzz_tau, 16);
    fuzz::try_random_inputs(fuzz::fuzz_ppk, 16);
    fuzz::try_random_inputs(fuzz::fuzz_caliper, 16);
}
