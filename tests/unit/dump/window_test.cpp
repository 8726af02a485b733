#include "tests/support/catch.hpp"
#include "tests/support/scripted_process.hpp"

using namespace stepprof;

namespace {

struct Windowed {
    void keep_only(const char* key, const char* value) {
        process.names.note(arena::EntryKind::Rule, arena::pair_of(key, value));
    }

    /// The calls of an interval, or nothing if it is left out.
    std::optional<std::int64_t> step(int calls) {
        for (int done = 0; done < calls; ++done) {
            process.call(thread, "work", kSecond);
            process.raise(arena::CutKind::Timed);
            process.source->catch_up();
        }
        const collector::Slice& slice = process.dump();
        CHECK(slice.samples.empty() == (slice.process.left_out == 1));
        return slice.samples.empty() ? std::nullopt : std::optional{slice.samples.at(0).calls};
    }

    test::ScriptedProcess process;
    runtime::Recorder& thread = process.add_thread();
};

} // namespace

TEST_CASE_METHOD(Windowed, "only the intervals of the selected steps are kept") {
    keep_only("steps", "1:2");
    CHECK(step(1) == std::nullopt);
    CHECK(step(2) == 2);
    CHECK(step(3) == 3);
    CHECK(step(4) == std::nullopt);
}

TEST_CASE_METHOD(Windowed, "a window keeps the part of an interval that lies in it") {
    keep_only("window", "2s:7s");
    CHECK(step(1) == std::nullopt);
    CHECK(step(4) == 3);
    CHECK(step(4) == 2);
    CHECK(process.intervals.back().threads.at(0).elapsed == 2 * kSecond);
    CHECK(step(1) == std::nullopt);
}

TEST_CASE_METHOD(Windowed, "a new collector does not bring back what was left out") {
    keep_only("steps", "1:");
    CHECK(step(5) == std::nullopt);
    CHECK(step(1) == 1);
    process.replace_collector();
    process.source->catch_up();
    CHECK(step(2) == 2);
    CHECK_THAT(process.intervals.back().notes.at(0).value, test::has("only some steps or times"));
}
