#include "tests/support/shell.hpp"
#include "utils/base/options.hpp"

using namespace stepprof::test;

namespace {

std::string page(const char* name) {
    return stepprof::read_file(std::filesystem::path{STEPPROF_SOURCE_DIR} / "docs" / name)
        .value_or("");
}

std::string example_in(const char* name, const std::string& language) {
    const std::string text = page(name);
    const std::size_t start = text.find('\n', text.find("```" + language));
    return text.substr(start, text.find("```", start) - start);
}

} // namespace

TEST_CASE_METHOD(Shell, "the script for CI stops a slowdown and lets an inconclusive change pass") {
    here.write("gate.sh", example_in("comparing.md", "sh"));
    const Result slower = attempt("sh gate.sh 'subject steps 1' 'subject steps 10'");
    CHECK(slower.status == 1);
    CHECK_THAT(slower.out, has("**FAIL: more than 5% slower: main / sweep"));
    CHECK_THAT(
        run("sed 's/--repeat 10/--repeat 2/' gate.sh | sh -s 'subject steps 1' 'subject steps 1'")
            .out,
        has("INCONCLUSIVE"));
}

TEST_CASE_METHOD(Shell, "the example of the Python package works") {
    here.write("example.py", example_in("exchange.md", "python"));
    record("steps 2");
    const std::string out = run("PYTHONPATH=$SOURCE/utils/python $PYTHON -B example.py").out;
    CHECK_THAT(out, has("\nsolve 2 ") && has("sweep\nstep"));
}

TEST_CASE_METHOD(Shell, "the h5py example of the format page works") {
    here.write("example.py", example_in("format.md", "python"));
    record("steps 2");
    const std::string out = run("$PYTHON example.py run").out;
    const Json sweep = rows("report run --steps 2:2").at("main/sweep");
    CHECK_THAT(out, has("solve 2 main/sweep 2 " + sweep["exclusive_ns"].dump() + "\n"));
}

TEST_CASE_METHOD(Shell, "the format page names every table and column of a file") {
    record("odd_names");
    CHECK(run("$PYTHON $SOURCE/tests/integration/undocumented_names.py run").out.empty());
}

TEST_CASE("the recording page has a line for each option") {
    for (const stepprof::RecordingOption& option : stepprof::recording_options()) {
        CHECK_THAT(page("recording.md"),
                   has("| `" + option.variable() + "` | `--" + std::string{option.name}));
    }
}
