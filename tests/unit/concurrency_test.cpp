// The unit tests that have real threads, and so the ones that ThreadSanitizer has a use for.

#include "tests/support/catch.hpp"
#include "tests/support/scripted_process.hpp"

#include <thread>

using namespace stepprof;
using namespace stepprof::runtime;
using test::ScriptedProcess;

TEST_CASE("cuts stay consistent against threads that never pause") {
    constexpr int cuts = 10'000;
    // Nothing waits for room, so the rings are also written over while they are read.
    ScriptedProcess process{{.trace = {arena::kLeastRing, std::int64_t{16} << 20U, {}, {}}}};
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
    const collector::Trace trace = process.take_trace();
    for (const model::Segment& segment : trace.index.segments) {
        test::rows_of(trace, segment);
    }
    CHECK_THAT(process.source->last_word().value_or(""), !test::has("damaged"));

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

TEST_CASE("threads agree on the id of each name") {
    constexpr std::size_t count = 5000;
    arena::Heap heap;
    Names names{heap};
    std::array<std::vector<NameId>, 3> seen;
    {
        std::vector<std::jthread> threads;
        threads.reserve(seen.size());
        for (std::vector<NameId>& ids : seen) {
            threads.emplace_back([&names, &ids] {
                for (std::size_t i = 0; i < count; ++i) {
                    ids.push_back(names.intern(EntryKind::Region, std::to_string(i)));
                }
            });
        }
    }
    CHECK(seen[0] == seen[1]);
    CHECK(seen[0] == seen[2]);
    for (std::size_t i = 0; i < count; ++i) {
        REQUIRE(names.text(seen[0][i]) == std::to_string(i));
    }
    CHECK(names.find(EntryKind::Value, "7") == NameId::None);
}
