#include "dump/collector/snapshots.hpp"
#include "tests/fuzz/random_inputs.hpp"
#include "tests/support/figures.hpp"
#include "tests/support/scripted_process.hpp"

#include <random>
#include <thread>

using namespace stepprof;
using runtime::Recorder;
using test::describe;
using test::ScriptedProcess;

TEST_CASE("cuts stay consistent against threads that never pause") {
    constexpr int cuts = 10'000;
    ScriptedProcess process;
    const arena::NameId outer = process.region("outer");
    const arena::NameId inner = process.region("inner");
    const arena::NameId value = process.names.intern(arena::EntryKind::Value, "two");

    std::array<std::int64_t, 2> laps{};
    const std::array recorders{&process.add_thread(), &process.add_thread()};
    std::vector<std::jthread> threads;
    threads.reserve(laps.size());
    for (std::size_t i = 0; i < laps.size(); ++i) {
        threads.emplace_back(
            [&, &recorder = *recorders.at(i), &count = laps.at(i)](const std::stop_token& stop) {
                do {
                    test::begin(recorder, outer, process.clock);
                    process.pass(1);
                    test::begin(recorder, inner, process.clock);
                    process.pass(1);
                    recorder.add_value(value, 2);
                    test::end(recorder, inner, process.clock);
                    test::end(recorder, outer, process.clock);
                    ++count;
                } while (!stop.stop_requested());
            });
    }
    for (int cut = 0; cut < cuts; ++cut) {
        process.raise(arena::CutKind::Dump);
        if (cut % 3 == 0) {
            process.source->catch_up();
        }
    }
    threads.clear();
    process.dump();
    REQUIRE(process.intervals.size() == cuts + 1);

    for (int thread = 0; thread < std::ssize(laps); ++thread) {
        std::map<std::string, model::Sample> total;
        double values = 0;
        for (const collector::Slice& slice : process.intervals) {
            Nanoseconds unaccounted = 0;
            for (const model::Thread& row : slice.threads) {
                unaccounted += row.key.thread == thread ? row.elapsed : 0;
            }
            for (const auto& [path, sample] : process.samples(slice, thread)) {
                unaccounted -= sample.exclusive;
                total[path].add(sample);
            }
            for (const model::Value& row : slice.values) {
                values += row.key.thread == thread ? row.sum : 0;
            }
            REQUIRE(unaccounted == 0);
            const std::int64_t ahead = total["outer"].calls - total["outer/inner"].calls;
            REQUIRE((ahead == 0 || ahead == 1));
        }
        const std::int64_t made = laps[static_cast<std::size_t>(thread)];
        CHECK(total["outer/inner"].calls == made);
        CHECK(values == 2 * static_cast<double>(made));
        CHECK(total[""].exclusive + total["outer"].exclusive + total["outer/inner"].exclusive ==
              process.clock.now());
    }
}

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
    for (unsigned seed = 1; seed <= 300; ++seed) {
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
            process.heap.at<char>(static_cast<arena::Offset>(random() % used)) =
                static_cast<char>(random());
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
        const model::Sample inner = process.samples(whole.value()).at("outer/inner");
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
