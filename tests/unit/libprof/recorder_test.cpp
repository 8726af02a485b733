#include "tests/support/catch.hpp"
#include "tests/support/figures.hpp"
#include "tests/support/scripted_process.hpp"

using namespace stepprof;
using runtime::Mishap;
using runtime::Recorder;
using test::describe;
using test::ScriptedProcess;

TEST_CASE("a call counts where it began and is measured where it ended") {
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    process.pass(5);
    process.begin(thread, "outer");
    process.call(thread, "inner", 10);
    process.call(thread, "inner", 20);
    process.pass(3);
    CHECK(describe(process.samples(process.dump())) ==
          "=0x 5, outer=1x 3, outer/inner=2x 30 10..20");

    process.pass(100);
    CHECK(describe(process.samples(process.dump())) == "outer=0x 100");

    process.call(thread, "inner", 15);
    process.end(thread, "outer");
    CHECK(describe(process.samples(process.dump())) ==
          "outer=0x 0 148..148, outer/inner=1x 15 15..15");
}

TEST_CASE("a clock that steps back or passes 32 bits gives no negative or wrapped time") {
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    process.pass(1000);
    process.call(thread, "back", -400);
    process.pass(400);
    process.call(thread, "long", Nanoseconds{1} << 33U);
    CHECK(describe(process.samples(process.dump())) ==
          "=0x 1000, back=1x 0 0..0, long=1x 8589934592 8589934592..8589934592");

    // This thread's core is behind the one that made the cut.
    process.begin(thread, "skewed");
    process.pass(50);
    process.dump();
    process.pass(-20);
    process.end(thread, "skewed");
    process.pass(30);
    CHECK(describe(process.samples(process.dump())) == "=0x 10, skewed=0x 0 50..50");
}

TEST_CASE("an end closes what was left open inside and a stray end is ignored") {
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    process.begin(thread, "a");
    process.begin(thread, "b");
    process.pass(7);
    const Mishap crossed = process.end(thread, "a");
    CHECK(crossed.kind == Mishap::Kind::LeftOpen);
    CHECK(crossed.inner == process.region("b"));
    CHECK(process.end(thread, "b").kind == Mishap::Kind::NotOpen);
    process.call(thread, "c", 2);
    CHECK(describe(process.samples(process.dump())) == "a=1x 0 7..7, a/b=1x 7 7..7, c=1x 2 2..2");
}

TEST_CASE("calls past the depth limit are counted and their time is kept") {
    constexpr std::int64_t depth = 5000;
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    for (int round = 0; round < 2; ++round) {
        for (int level = 0; level < depth; ++level) {
            const bool folded = process.begin(thread, "f").kind == Mishap::Kind::TooDeep;
            REQUIRE(folded == std::cmp_greater_equal(level, kMaxDepth));
            process.pass(1);
        }
        for (int level = 0; level < depth; ++level) {
            REQUIRE(process.end(thread, "f").kind == Mishap::Kind::None);
        }
    }
    const runtime::Figures figures = thread.tree().figures(process.region("f"));
    CHECK(figures.calls == 2 * depth);
    CHECK(figures.inclusive == 2 * depth);
    CHECK(process.dump().samples.size() == kMaxDepth + 1);
}

TEST_CASE("when the arena is full calls on new paths go to the overflow region") {
    ScriptedProcess process{{.arena_size = std::size_t{64} << 10U}};
    Recorder& thread = process.add_thread();
    for (int outer = 0; outer < 50; ++outer) {
        process.region(std::to_string(outer));
    }
    for (int outer = 0; outer < 50; ++outer) {
        process.begin(thread, std::to_string(outer));
        for (int inner = 0; inner < 50; ++inner) {
            process.call(thread, std::to_string(inner), 1);
        }
        process.end(thread, std::to_string(outer));
    }
    const auto samples = process.samples(process.dump());
    model::Sample total;
    for (const auto& [path, sample] : samples) {
        total.add(sample);
    }
    CHECK(samples.at("(overflow)").calls > 0);
    CHECK(total.calls == 2550);
    CHECK(total.exclusive == 2500);
}

TEST_CASE("a thread's own figures count recursion once") {
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    for (const char* name : {"f", "g", "f"}) {
        process.begin(thread, name);
        process.pass(10);
    }
    thread.catch_up();
    const runtime::Figures f = thread.tree().figures(process.region("f"));
    CHECK(std::tuple{f.calls, f.inclusive, f.exclusive} == std::tuple{2, 30, 20});
    CHECK_FALSE(thread.tree().figures(process.region("h")).found);
}

TEST_CASE("a call that is repeated keeps to its caller's path and to its interval") {
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    const auto loop = [&] {
        for (int i = 0; i < 3; ++i) {
            process.call(thread, "dot", 1);
        }
    };
    for (const char* caller : {"a", "b", "a", "a"}) {
        process.begin(thread, caller);
        loop();
        process.end(thread, caller);
    }
    loop();
    process.raise(arena::CutKind::Dump);
    loop();
    CHECK(describe(process.samples(process.dump())) == "dot=3x 3 1..1");
    CHECK(describe(process.samples(process.intervals.front())) ==
          "a=3x 0 3..3, a/dot=9x 9 1..1, b=1x 0 3..3, b/dot=3x 3 1..1, dot=3x 3 1..1");
}

TEST_CASE("a worker that repeats a call follows its leader") {
    ScriptedProcess process;
    Recorder& leader = process.add_thread({.in_team = []() noexcept { return 0; }});
    Recorder& worker = process.add_thread({.leader = &leader});
    for (const char* opener : {"a", "b", "a"}) {
        process.begin(leader, opener);
        for (int i = 0; i < 4; ++i) {
            process.call(worker, "rows", 1);
        }
        process.end(leader, opener);
    }
    CHECK(describe(process.samples(process.dump(), 1)) == "a/rows=8x 8 1..1, b/rows=4x 4 1..1");
}

namespace {
int inside_team = 0;
}

TEST_CASE("a worker's regions go under the region that opened the team") {
    ScriptedProcess process;
    Recorder& leader = process.add_thread({.in_team = []() noexcept { return inside_team; }});
    Recorder& worker = process.add_thread({.leader = &leader});
    const auto team = [&](const char* name) {
        inside_team = 1;
        process.begin(leader, name);
        process.call(worker, name, 10);
        process.end(leader, name);
        inside_team = 0;
    };

    process.begin(leader, "step");
    team("dot");
    // The same path that was inside a team now opens one.
    process.begin(leader, "dot");
    team("rows");
    process.end(leader, "dot");
    process.pass(1);
    team("dot");
    process.end(leader, "step");
    team("dot");

    CHECK(describe(process.samples(process.dump(), 1)) ==
          "=0x 1, dot=1x 10 10..10, step/dot=2x 20 10..10, step/dot/rows=1x 10 10..10");
}

namespace {
long long counted = 0;
int read_scripted(int /*set*/, long long* totals) {
    totals[0] = counted;
    return counted < 0 ? -1 : 0;
}
} // namespace

TEST_CASE("counters are exclusive and are not measured once a read fails") {
    using Counts = std::vector<std::int64_t>;
    ScriptedProcess process{{.counters = 2}};
    counted = 1000;
    Recorder& thread = process.add_thread({}, {.read = read_scripted, .measured = 0b10});
    process.begin(thread, "outer");
    counted += 3;
    process.begin(thread, "inner");
    counted += 40;
    process.end(thread, "inner");
    counted += 5;
    thread.catch_up();
    const auto samples = process.samples(process.dump());
    CHECK(samples.at("outer").counts == Counts{model::kNotMeasured, 8});
    CHECK(samples.at("outer/inner").counts == Counts{model::kNotMeasured, 40});

    counted = -1;
    process.call(thread, "inner", 1);
    CHECK(process.samples(process.dump()).at("outer/inner").counts ==
          Counts(2, model::kNotMeasured));
}

TEST_CASE("a recorder that is taken up again leaves out the pause") {
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    process.begin(thread, "work");
    process.pass(10);
    CHECK(thread.retire().kind == Mishap::Kind::LeftOpen);
    process.pass(500);
    CHECK(process.dump().threads.at(0).elapsed == 10);
    process.pass(500);
    CHECK(process.dump().threads.empty());

    thread.take_up({}, {});
    process.call(thread, "work", 4);
    CHECK(describe(process.samples(process.dump())) == "work=1x 4 4..4");
}

TEST_CASE("the end of an outer region also ends the calls past the depth limit") {
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    process.begin(thread, "setup");
    for (std::size_t level = 0; level < kMaxDepth + 100; ++level) {
        process.begin(thread, "leak");
    }
    CHECK(process.end(thread, "setup").kind == Mishap::Kind::LeftOpen);
    process.call(thread, "solve", 200);
    CHECK(describe(process.samples(process.dump()).at("solve")) == "1x 200 200..200");
}
