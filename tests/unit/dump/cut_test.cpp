#include "dump/collector/snapshots.hpp"
#include "tests/fuzz/random_inputs.hpp"
#include "tests/support/figures.hpp"
#include "tests/support/scripted_process.hpp"

#include <random>

using namespace stepprof;
using runtime::Recorder;
using test::describe;
using test::ScriptedProcess;

TEST_CASE("a thread that is stuck inside an event is flagged and loses nothing") {
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    process.call(thread, "work", 10);
    thread.tree().slot().busy = 1;
    const collector::Slice& missed = process.dump();
    CHECK(missed.threads.at(0).late == 1);
    CHECK(missed.samples.empty());

    thread.tree().slot().busy = 0;
    process.call(thread, "work", 30);
    const collector::Slice& next = process.dump();
    CHECK(next.threads.at(0).late == 0);
    CHECK(describe(process.samples(next)) == "work=2x 40 10..30");
}

TEST_CASE("a death in the middle of an event loses no time") {
    ScriptedProcess process;
    Recorder& thread = process.add_thread();
    process.begin(thread, "work");
    process.pass(50);
    process.dump();
    process.call(thread, "inner", 5);
    process.pass(20);
    // The event has noted its time, and has not yet charged it to the region.
    arena::ThreadSlot& slot = thread.tree().slot();
    slot.busy = 1;
    slot.position.live.last_event = process.clock.now();
    process.pass(3);
    process.raise(arena::CutKind::Death);
    process.source->close(model::Ending::Death);

    const collector::Slice& last = process.intervals.back();
    CHECK(last.process.ending == model::Ending::Death);
    CHECK(describe(process.samples(last)) == "work=0x 23, work/inner=1x 5 5..5");
    CHECK(process.dictionary.paths[last.threads.at(0).open_path].name == "work");
}

TEST_CASE("a full backlog says so and starts over once it has been read") {
    ScriptedProcess process{{.arena_size = std::size_t{128} << 10U}};
    Recorder& thread = process.add_thread();
    for (int round = 0; round < 3; ++round) {
        const auto fill = [&] {
            for (;;) {
                process.call(thread, "work", 1);
                process.raise(arena::CutKind::Dump);
            }
        };
        CHECK_THROWS_WITH(fill(), "the backlog is full");
        process.source->catch_up();
    }
    process.dump();
    CHECK(process.intervals.size() > 150);
    Nanoseconds time = 0;
    for (const collector::Slice& slice : process.intervals) {
        time += process.samples(slice).at("work").exclusive;
    }
    CHECK(time == process.clock.now());
}

TEST_CASE("scribbling on the arena crashes neither side and changes no call unnoticed") {
    int noticed = 0;
    for (unsigned seed = 1; seed <= 1000; ++seed) {
        std::mt19937_64 random{seed};
        ScriptedProcess process;
        Recorder& thread = process.add_thread();
        const auto work = [&] {
            process.begin(thread, "outer");
            process.call(thread, "inner", 10);
            thread.add_value(process.names.intern(arena::EntryKind::Value, "v"), 1);
            process.end(thread, "outer");
        };
        work();
        process.raise(arena::CutKind::Dump);
        const std::size_t used = process.heap.allocate(1);
        for (int hit = 0; hit < 4; ++hit) {
            const auto offset = static_cast<arena::Offset>(random() % used);

            process.heap.at<char>(offset) = static_cast<char>(random());
        }
        work();
        process.source->catch_up();
        process.pass(1);
        arena::raise_cut(
            process.heap.header(), process.heap.header().epoch,
            {.kind = arena::CutKind::Exit, .interval = 1, .time = process.clock.now()});
        process.source->close(model::Ending::Death);

        CAPTURE(seed);
        REQUIRE(process.source->has_ended());
        const collector::Slice& last = process.intervals.back();
        REQUIRE_NOTHROW(model::validate(collector::assemble({}, {last}, process.dictionary)));
        if (process.source->damage() || !last.notes.empty()) {
            ++noticed;
            continue;
        }
        std::optional<collector::Slice> whole;
        for (const collector::Slice& slice : process.intervals) {
            accumulate(whole, slice);
        }
        INFO(describe(process.samples(whole.value())));
        const model::Sample inner = process.samples(whole.value())["outer/inner"];
        REQUIRE(inner.calls == 2);
        REQUIRE(inner.exclusive == 20);
    }
    CHECK(noticed > 50);
}

TEST_CASE("whatever befalls an arena its files are valid") {
    fuzz::try_random_inputs(fuzz::fuzz_arena, 600);
}

TEST_CASE("whatever a first message holds its files are valid") {
    fuzz::try_random_inputs(fuzz::fuzz_message, 20);
}
