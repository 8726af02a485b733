#include "tests/support/shell.hpp"

using namespace stepprof::test;

namespace {

struct CounterShell : Shell {
    /// Why a test that needs this counter has to be skipped, or nothing.
    [[nodiscard]] std::optional<std::string> lack_of(const std::string& counter) const {
        const Json list = json("counters");
        for (const Json& row : list["rows"]) {
            if (row["name"] == counter) {
                return std::nullopt;
            }
        }
        return counter + " does not work here: " + list["warnings"].dump();
    }

    /// A counter's figures for each "thread:path".
    [[nodiscard]] std::map<std::string, Json> counts(const std::string& counter,
                                                     const std::string& options = "") const {
        std::map<std::string, Json> found;
        const Json report = json("report run --by thread " + options);
        for (const Json& row : report["rows"]) {
            found[row["thread"].dump() + ":" + path_of(row)] = row["counters"].at(counter);
        }
        return found;
    }
};

} // namespace

TEST_CASE_METHOD(CounterShell, "software counters are kept per thread and region") {
    if (const auto reason = lack_of("perf::PAGE-FAULTS")) {
        SKIP_TEST(*reason);
    }
    CHECK(
        record("page_faults", "STEPPROF_COUNTERS=perf::TASK-CLOCK,perf::PAGE-FAULTS").err.empty());

    auto faults = counts("perf::PAGE-FAULTS");
    CHECK(faults["1:outer/faults"]["exclusive"] >= 1000);
    CHECK(faults["1:outer/faults"]["exclusive"] < faults["2:outer/faults"]["exclusive"]);
    CHECK(faults["2:outer/faults"]["exclusive"] >= 2000);
    CHECK(faults["2:outer"]["inclusive"] >= 2000);
    CHECK(faults["2:outer"]["exclusive"] < 100);
    // The thread that dumps reads its own counters at the cut.
    CHECK(counts("perf::PAGE-FAULTS", "--phase setup")["0:open"]["exclusive"] >= 500);

    auto cpu_time = counts("perf::TASK-CLOCK");
    CHECK(cpu_time["1:outer/faults"]["exclusive"] > 0);
    CHECK(cpu_time["1:outer/idle"]["exclusive"] < 100'000'000);
}

TEST_CASE_METHOD(CounterShell, "hardware presets are kept per thread and region") {
    if (const auto reason = lack_of("PAPI_TOT_INS")) {
        SKIP_TEST(*reason);
    }
    record("page_faults", "STEPPROF_COUNTERS=PAPI_TOT_INS");
    auto instructions = counts("PAPI_TOT_INS");
    CHECK(instructions["1:outer/faults"]["exclusive"] >= 1000);
    CHECK(instructions["2:outer/faults"]["exclusive"] >
          instructions["1:outer/faults"]["exclusive"]);
}

TEST_CASE_METHOD(CounterShell, "an unavailable counter gets one message and is not measured") {
    const Result result = record("page_faults", "STEPPROF_COUNTERS=NO_SUCH_EVENT");
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has("counter 'NO_SUCH_EVENT' is not measured: "));
    for (const auto& [where, figures] : counts("NO_SUCH_EVENT")) {
        CHECK(figures.is_null());
    }
    CHECK(calls() == "open=1 outer=2 outer/faults=2 outer/idle=2");
    CHECK(json("info run")["warnings"].size() == 1);
}

TEST_CASE_METHOD(CounterShell, "an unavailable counter leaves the others working") {
    if (const auto reason = lack_of("perf::PAGE-FAULTS")) {
        SKIP_TEST(*reason);
    }
    record("page_faults", "STEPPROF_COUNTERS=NO_SUCH_EVENT,perf::PAGE-FAULTS");
    CHECK(counts("NO_SUCH_EVENT")["1:outer/faults"].is_null());
    CHECK(counts("perf::PAGE-FAULTS")["1:outer/faults"]["exclusive"] >= 1000);
    CHECK_THAT(run("stepprof report run --format csv").out,
               has(",counters.perf::PAGE-FAULTS.inclusive,"));
}

TEST_CASE_METHOD(CounterShell, "a preset is listed exactly when it can be measured") {
    const bool listed = !lack_of("PAPI_TOT_CYC");
    record("steps 1", "STEPPROF_COUNTERS=PAPI_TOT_CYC");
    CHECK(counts("PAPI_TOT_CYC")["0:main"].is_null() != listed);
}

TEST_CASE_METHOD(CounterShell, "counters never read a file that has taken a closed descriptor") {
    if (const auto reason = lack_of("perf::TASK-CLOCK")) {
        SKIP_TEST(*reason);
    }
    record("reopens_descriptors", "STEPPROF_COUNTERS=perf::TASK-CLOCK");
    CHECK(final_info()["state"] == "complete");
    CHECK(counts("perf::TASK-CLOCK")["0:work"].is_null());
}

TEST_CASE_METHOD(CounterShell, "a counter that does not fit with the others is not measured") {
    if (const auto reason = lack_of("perf::PAGE-FAULTS")) {
        SKIP_TEST(*reason);
    }
    const std::string name = "perf::MINOR-FAULTS:excl=1"; // It wants the counters to itself.
    const Result result = record("page_faults", "STEPPROF_COUNTERS=perf::PAGE-FAULTS," + name);
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has(name + "' is not measured: it cannot be counted together"));
    CHECK(counts(name)["1:outer/faults"].is_null());
    CHECK(counts("perf::PAGE-FAULTS")["1:outer/faults"]["exclusive"] >= 1000);
}
