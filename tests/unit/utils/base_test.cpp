#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"
#include "utils/base/options.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/run_directory.hpp"
#include "utils/base/selection.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

using namespace stepprof;
using test::has;

TEST_CASE("durations are read as people type them") {
    CHECK(parse_duration("250ms") == 250 * kMillisecond);
    CHECK(parse_duration(" 1.5 MIN\r") == 90 * kSecond);
    CHECK(parse_duration("5") == 5 * kSecond);
    for (const char* bad : {"", "s", "-1s", "5 parsecs", "1,5s", "nan", "inf", "1e30s"}) {
        CHECK_THROWS_WITH(parse_duration(bad), has("is not a duration"));
    }
}

TEST_CASE("a real number is the whole of its text and is finite") {
    CHECK(to_real(" -1.5e3\r") == -1500);
    CHECK(to_real("+.5") == 0.5);
    for (const char* bad : {"", "+", "+-1", "1,5", "1.5.2", "0x10", "2s", "nan", "inf", "1e999"}) {
        CAPTURE(bad);
        CHECK_FALSE(to_real(bad).has_value());
    }
}

TEST_CASE("selections name steps and ranks and parts of a run") {
    CHECK(parse_steps("3:7") == Range{3, 7});
    CHECK(parse_steps("4") == Range{4, 4});
    CHECK(parse_steps("-2:").contains(1'000'000));
    CHECK_THROWS_WITH(parse_steps("7:3"), has("ends before it begins"));
    CHECK_THROWS_WITH(parse_steps("a:b"), has("is not a range"));
    CHECK_THROWS_WITH(parse_steps(""), has("is not a range"));

    CHECK(parse_ranks("0, 4-7") == std::vector<Range>{{0, 0}, {4, 7}});
    CHECK_THROWS_WITH(parse_ranks("-1"), has("is not a list of ranks"));
    CHECK(format_ranks({0, 1, 2, 5, 7, 8}) == "0-2,5,7-8");

    CHECK(parse_part("solve@1:2").has_label("solve", 2));
    CHECK_FALSE(parse_part("solve@1:2").has_label("solve", 3));
    CHECK_FALSE(parse_part("solve").has_label("setup", 0));
    CHECK(parse_part("@1:2").has_label("anything", 1));
}

TEST_CASE("recording options come from the environment") {
    const std::array<const char*, 6> environment{
        "STEPPROF_EVERY=2s",  "STEPPROF_COUNTERS=A, B,A", "STEPPROF_PARAM=grid=4,4,workers=2",
        "STEPPROF_ROOT=/opt", "STEPPROF_OUTPUT=",         nullptr};
    std::vector<std::string> problems;
    const RecordingOptions options = read_recording_options(environment.data(), problems);
    CHECK(problems.empty());
    CHECK(options.every == 2 * kSecond);
    CHECK(options.counters == std::vector<std::string>{"A", "B"});
    CHECK(options.params == std::map<std::string, std::string>{{"grid", "4,4"}, {"workers", "2"}});
}

TEST_CASE("a bad or misspelt variable is described and left out") {
    const std::array<const char*, 4> environment{"STEPPROF_EVERY=1us", "STEPPROF_OUPUT=x",
                                                 "STEPPROF_PARAM=workers=many", nullptr};
    std::vector<std::string> problems;
    const RecordingOptions options = read_recording_options(environment.data(), problems);
    REQUIRE(problems.size() == 3);
    CHECK_THAT(problems[0], has("STEPPROF_EVERY: '1us' is below"));
    CHECK_THAT(problems[1], has("did you mean STEPPROF_OUTPUT?"));
    CHECK_THAT(problems[2], has("workers: 'many'"));
    CHECK(options.every == 0);
    CHECK(options.params.empty());
}

TEST_CASE("text cannot act on a terminal") {
    CHECK(printable("a\x1b[2J\nb") == "a\\x1b[2J\\nb");
    CHECK(printable("größe 网格") == "größe 网格");
    CHECK(printable("\xff\xc3(\xc2\x9b") == "\\xff\\xc3(\\xc2\\x9b");
    CHECK(display_width("größe 网格") == 10);
    CHECK(elided("größe 网格", 8) == "größe …");
    CHECK(shell_command({"./app", "two words", "it's"}) == R"(./app 'two words' 'it'\''s')");
}

TEST_CASE("numbers have three digits and a unit") {
    CHECK(format_duration(999) == "999 ns");
    CHECK(format_duration(999'600) == "1.00 ms");
    CHECK(format_duration(-12'345'678) == "-12.3 ms");
    CHECK(format_duration(5 * kHour) == "5.00 h");
    CHECK(format_count(1'234'567) == "1,234,567");
    CHECK(format_count(4'560'000'000) == "4.56 G");
    CHECK(counted(2, "process") == "2 processes");
}

TEST_CASE("a run directory is joined with its key and passed over without") {
    const test::Scratch scratch;
    const Claim first = claim_run_directory(scratch / "deep/run/", {"a"}, 100);
    CHECK(first.run.path == scratch / "deep/run");
    CHECK_FALSE(first.notice);

    const Claim second = claim_run_directory(scratch / "deep/run", {"b"}, 200);
    CHECK(second.run.path == scratch / "deep/run.1");
    CHECK_THAT(second.notice.value_or(""), has("holds an earlier run"));

    const Claim joined = claim_run_directory(scratch / "deep/run", {"b"}, 300);
    CHECK(joined.run.id() == second.run.id());
    CHECK_FALSE(joined.notice);

    scratch.write("copied/interval-000000.node.h5");
    CHECK(claim_run_directory(scratch / "copied", {"c"}, 0).run.path == scratch / "copied.1");

    scratch.write("file");
    CHECK_THROWS_WITH(claim_run_directory(scratch / "file/run", {"d"}, 0), has("Not a directory"));
}

TEST_CASE("a job whose key may recur never joins the run of an earlier one") {
    const test::Scratch scratch;
    const auto directory_of = [&](Rank rank) {
        return claim_run_directory(scratch / "run", {"job", rank}, 0).run.path.filename();
    };
    CHECK(directory_of(0) == "run");
    CHECK(directory_of(1) == "run");
    CHECK(directory_of(1) == "run.1");
    CHECK(directory_of(0) == "run.1");
}
